package io.echogram.ingest.record;

import static io.echogram.schemas.Values.NONE;

import io.echogram.ingest.trace.Network;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import io.echogram.schemas.MpiCall;
import io.echogram.schemas.avro.Container;
import io.echogram.schemas.avro.Definitions;
import io.echogram.schemas.avro.Group;
import io.echogram.schemas.avro.Lane;
import io.echogram.schemas.avro.LinkLabel;
import io.echogram.schemas.avro.NetworkLink;
import io.echogram.schemas.avro.Property;
import io.echogram.schemas.avro.Site;
import io.echogram.schemas.avro.Trait;
import io.echogram.schemas.avro.TraitKind;
import io.echogram.schemas.avro.Variable;
import io.echogram.schemas.rows.IdKind;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes a trace's definitions into its batches, and holds them to the limits. */
final class Dictionary {
  private static final int MEMBERS_PER_PART = 4096;
  private static final int MOST_FILES = 100_000;

  private final Batcher batcher;
  private final Supplier<String> position;
  private final Map<String, Integer> texts = new HashMap<>();
  private final Map<String, Integer> networkLinks = new HashMap<>();
  private int groups;
  private int labels;
  private long files;
  private int names;
  private long chars;

  Dictionary(Batcher batcher, Supplier<String> position) {
    this.batcher = batcher;
    this.position = position;
  }

  void property(String key, String value) {
    // A command line can be longer than any name, and its end matters least.
    String kept = value.substring(0, Math.min(value.length(), Limits.NAME_CHARS));
    define(0, key, kept).getProperties().add(new Property(key, kept));
  }

  int text(@Nullable String text) {
    if (text == null) {
      return NONE;
    }
    Integer id = texts.get(text);
    if (id == null) {
      id = texts.size();
      define(0, text).getTexts().add(text);
      texts.put(text, id);
    }
    return id;
  }

  /** A job may use a million files, which must not take the room of its other names. */
  int file(String path) {
    return text(texts.containsKey(path) || files++ < MOST_FILES ? path : "(other files)");
  }

  void container(String name, String type, int parent, long time, long offset) {
    define((time * 31 + parent) * 31 + offset, name, type)
        .getContainers()
        .add(new Container(name, type, parent, time, offset));
    batcher.name(IdKind.CONTAINER, name);
  }

  void trait(int container, TraitKind kind, long value) {
    batcher
        .define(8, (value * 31 + container) * 31 + kind.ordinal())
        .getTraits()
        .add(new Trait(container, kind, value));
  }

  void lane(int container, String name, boolean worker) {
    define(worker ? ~container : container, name).getLanes().add(new Lane(container, name, worker));
  }

  void site(Site site, MpiCall call) {
    site.setMpi(call.kind() == MpiCall.of(site.getFunction()).kind() ? null : call.name());
    define(
            Objects.hash(
                site.getCaller(),
                site.getMpi(),
                site.getSampled(),
                site.getLibrary(),
                site.getIo()),
            site.getFunction(),
            Objects.toString(site.getSource(), ""))
        .getSites()
        .add(site);
  }

  int group(String name, int[] members, long identity) {
    batcher.name(IdKind.GROUP, identity == 0 ? name : Long.toString(identity));
    int from = 0;
    do {
      int[] part =
          Arrays.copyOfRange(members, from, Math.min(members.length, from + MEMBERS_PER_PART));
      count(name);
      List<Integer> boxed = Arrays.stream(part).boxed().toList();
      batcher
          .define(
              name.length() + 3 * part.length,
              (identity * 31 + name.hashCode()) * 31 + Arrays.hashCode(part))
          .getGroups()
          .add(new Group(groups, name, boxed, identity));
      from += MEMBERS_PER_PART;
    } while (from < members.length);
    return groups++;
  }

  void variable(String name, String unit, boolean counter) {
    define(counter ? 1 : 0, name, unit).getVariables().add(new Variable(name, unit, counter));
  }

  int linkLabel(String container, String type, String value) {
    define(0, container, type, value).getLinkLabels().add(new LinkLabel(container, type, value));
    return labels++;
  }

  int networkLink(Network.Link link) {
    Integer id = networkLinks.get(link.name());
    if (id == null) {
      id = networkLinks.size();
      long numbers = Objects.hash(link.bytesPerSecond(), link.latencySeconds(), link.shared());
      define(numbers, link.name())
          .getNetworkLinks()
          .add(
              new NetworkLink(
                  link.name(), link.bytesPerSecond(), link.latencySeconds(), link.shared()));
      networkLinks.put(link.name(), id);
    }
    return id;
  }

  /** The refusal of a trace that has more of something than a limit allows. */
  BadInputException tooMany(long limit, String what) {
    return new BadInputException(
        position.get() + ": more than " + limit + " " + what + ", which is the limit");
  }

  private Definitions define(long numbers, String... strings) {
    long hash = numbers;
    for (String string : strings) {
      for (int i = 0; i < string.length(); i++) {
        hash = hash * 0x100000001B3L + string.charAt(i);
      }
      hash = Long.rotateLeft(hash, 17);
    }
    return batcher.define(count(strings), hash);
  }

  private int count(String... strings) {
    int length = 0;
    for (String string : strings) {
      if (string.length() > Limits.NAME_CHARS) {
        throw tooMany(Limits.NAME_CHARS, "characters in a name");
      }
      length += string.length();
    }
    chars += length;
    if (++names > Limits.NAMES) {
      throw tooMany(Limits.NAMES, "distinct names (a rank with calls takes two)");
    }
    if (chars > Limits.ALL_NAMES_CHARS) {
      throw tooMany(Limits.ALL_NAMES_CHARS, "characters in all names");
    }
    return length;
  }
}
