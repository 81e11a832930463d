package io.echogram.ingest.otf2;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.ingest.archive.Anchors;
import io.echogram.schemas.BadInputException;
import io.echogram.schemas.Limits;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The {@code .otf2} file, which says how the other files are laid out.
 *
 * @param allMessages whether the recorder vouches that it left out no MPI message
 */
record Anchor(
    Path path,
    String version,
    long eventChunkBytes,
    long definitionChunkBytes,
    String machine,
    String creator,
    String description,
    boolean allMessages) {

  static boolean begins(String head) {
    return head.startsWith("\3BOTF2\0") || head.startsWith("\3#OTF2\0");
  }

  static Anchor read(Path path) {
    try (InputStream in = Files.newInputStream(path)) {
      return parse(path, ByteBuffer.wrap(in.readNBytes(Limits.LINE_BYTES)));
    } catch (BufferUnderflowException e) {
      throw new BadInputException(path + ": the anchor file is cut off", e);
    } catch (IOException e) {
      throw new BadInputException(path + ": cannot be read: " + e, e);
    }
  }

  Path globalDefinitions() {
    return Anchors.sibling(path, ".def");
  }

  Path locationFile(long location, String ending) {
    return Anchors.sibling(path, "").resolve(Long.toUnsignedString(location) + ending);
  }

  private static Anchor parse(Path path, ByteBuffer in) {
    in.get();
    in.order(
        in.get() == Otf2Records.LITTLE_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    text(in); // "OTF2"
    int layout = in.get();
    int format = in.get() & 0xff;
    String version = (in.get() & 0xff) + "." + (in.get() & 0xff) + "." + (in.get() & 0xff);
    long eventChunk = in.getLong();
    long definitionChunk = in.getLong();
    int substrate = in.get();
    int compression = in.get();
    require(format <= 2, path, "trace format " + format + " of OTF2 " + version + " is too new");
    require(substrate != 2, path, "the SIONlib layout is not supported; record with plain files");
    require(substrate == 1, path, "the archive was not written to plain files");
    require(compression <= 1, path, "OTF2 with zlib compression is not supported");
    require(
        Otf2Records.isChunkSize(eventChunk) && Otf2Records.isChunkSize(definitionChunk),
        path,
        "the anchor file gives an impossible chunk size");
    in.getLong(); // the count of locations
    in.getLong(); // the count of definitions
    String machine = text(in);
    String creator = text(in);
    String description = text(in);
    boolean allMessages = false;
    for (int properties = layout >= 2 ? in.getInt() : 0; properties > 0; properties--) {
      String name = text(in);
      String value = text(in);
      allMessages |=
          name.equals("OTF2::MPI_COMMUNICATION_COMPLETE") && value.equalsIgnoreCase("true");
    }
    return new Anchor(
        path, version, eventChunk, definitionChunk, machine, creator, description, allMessages);
  }

  private static void require(boolean holds, Path path, String otherwise) {
    if (!holds) {
      throw new BadInputException(path + ": " + otherwise);
    }
  }

  private static String text(ByteBuffer in) {
    int start = in.position();
    int length = 0;
    while (in.get() != 0) {
      length++;
    }
    return new String(in.array(), in.arrayOffset() + start, length, UTF_8);
  }
}
