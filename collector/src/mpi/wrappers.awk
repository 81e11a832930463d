# Writes a line of C for each wrapper. Takes calls.txt, and then mpi.h after the preprocessor.
# With simulated=1 it leaves out what SimGrid's own trace has, or needs no time for.

FNR == NR {
  if (NF && $1 !~ /^#/) {
    know($1, $2, $3, $4, $5)
    if ($2 == "collective") {
      know("I" tolower($1), $2, $3 ",new_request", $4, $5)
      know($1 "_init", $2, $3 ",_,new_request", $4, $5)
    }
  }
  next
}

{ text = text " " $0 }

END {
  count = split(text, declarations, ";")
  for (i = 1; i <= count; i++)
    if (match(declarations[i], /[ \t)]int[ \t]+PMPI_[A-Za-z0-9_]+[ \t]*\(/)) {
      name = substr(declarations[i], RSTART, RLENGTH - 1)
      sub(/.*PMPI_/, "", name)
      sub(/[ \t]+$/, "", name)
      wrap(name)
    }
}

function know(name, handler, arguments, detail, second,    count, names, i, text) {
  handlers[name] = handler
  count = split(arguments, names, ",")
  for (i = 1; i <= count; i++)
    if (names[i] != "_")
      text = text ", .places[ARG_" toupper(names[i]) "] = " i
  if (second != "")
    text = text ", .sends = SHARE_" toupper(detail) ", .receives = SHARE_" toupper(second)
  else if (detail != "")
    text = text ", .detail = IS_" toupper(detail)
  fields[name] = text
}

function wrap(symbol,    name, large, handler) {
  if (symbol in wrapped || symbol ~ /^T_|^Pcontrol$|_(c2f|f2c|c2f08|f082c|f2f08|f082f|toint|fromint)$/)
    return
  wrapped[symbol] = 1
  name = symbol
  large = sub(/_c$/, "", name)
  handler = name in handlers ? handlers[name] : "timed"
  if (simulated && handler ~ /^(timed|finalize|meeting|.*file|.*_session)$/)
    return
  printf "WRAP(%s, \"%s\", .handler = &%s_handler, .large = %d%s)\n", symbol, name, handler, large, fields[name]
}
