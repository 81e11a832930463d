package io.echogram.analysis.view;

import io.echogram.analysis.fact.MessageRow;
import io.echogram.analysis.run.Catalog;
import io.echogram.analysis.run.Fingerprint;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Values;
import io.echogram.schemas.rows.EndFlags;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names one message in a URL: by the time of its receive, where it is looked for, and a hash of all
 * else that the trace tells of it. Two messages share an id only if nothing tells them apart.
 */
public final class MessageId {
  private static final Pattern FORM = Pattern.compile("m[0-9a-z]+_(-?[0-3]?\\d{1,18})");

  private MessageId() {}

  public static String of(MessageRow message, Catalog names) {
    int communicator = message.communicator();
    Fingerprint rest =
        new Fingerprint()
            .with(names.name(message.sender()))
            .with(names.name(message.receiver()))
            .with(communicator == Values.NONE ? null : names.groups().get(communicator).name())
            .with(message.sent())
            .with(message.tag())
            .with(message.bytes())
            .with(message.sendEntry())
            .with(EndFlags.turn(message.sendFlags()))
            .with(message.receiveEntry())
            .with(EndFlags.turn(message.receiveFlags()));
    return "m" + rest.text() + "_" + message.received();
  }

  /** When the message with an id was received. */
  static long received(String id) {
    Matcher parts = FORM.matcher(id);
    if (!parts.matches()) {
      throw new BadInputException("message: '" + id + "' is not the id of a message");
    }
    return Long.parseLong(parts.group(1));
  }
}
