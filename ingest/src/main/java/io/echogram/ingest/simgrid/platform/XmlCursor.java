package io.echogram.ingest.simgrid.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.echogram.schemas.Limits;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UnsupportedEncodingException;
import java.util.MissingResourceException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Steps through the elements of an XML file. It reads no DTD and resolves no entity. */
final class XmlCursor {
  private static final int DECLARATION_BYTES = 256;
  private static final Pattern ENCODING =
      Pattern.compile("<\\?xml[^>]*\\sencoding\\s*=\\s*[\"']([\\w.-]+)");

  private final MeteredStream input;
  private final XMLStreamReader reader;

  XmlCursor(InputStream bytes) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    input = new MeteredStream(bytes);
    reader = factory.createXMLStreamReader(decoded(input));
  }

  /** Where the JDK's parser decodes bytes itself, it prints its failures to standard error. */
  private static Reader decoded(InputStream bytes) throws XMLStreamException {
    try {
      InputStream in = new BufferedInputStream(bytes);
      in.mark(DECLARATION_BYTES);
      String start = new String(in.readNBytes(DECLARATION_BYTES), ISO_8859_1);
      in.reset();
      in.skipNBytes(start.startsWith("\u00ef\u00bb\u00bf") ? 3 : 0);
      Matcher declared = ENCODING.matcher(start);
      return new InputStreamReader(
          in,
          start.startsWith("\u00ff\u00fe") || start.startsWith("\u00fe\u00ff")
              ? "UTF-16"
              : declared.lookingAt() ? declared.group(1) : "UTF-8");
    } catch (UnsupportedEncodingException e) {
      throw new Refusal(
          "the encoding " + Refusal.quote(String.valueOf(e.getMessage())) + " is not known");
    } catch (IOException e) {
      throw new XMLStreamException(e);
    }
  }

  /** Moves to the next child of the open element; false once that element or the file ends. */
  boolean nextChild() throws XMLStreamException {
    while (reader.hasNext()) {
      input.sinceEvent = 0;
      int event = advance();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return true;
      }
      if (event == XMLStreamConstants.END_ELEMENT) {
        return false;
      }
    }
    return false;
  }

  private int advance() throws XMLStreamException {
    try {
      return reader.next();
    } catch (MissingResourceException e) {
      // The JDK's parser lacks the text of its own message for this error.
      throw new Refusal("malformed XML: the DOCTYPE holds a character that XML forbids");
    }
  }

  /** Passes over the rest of the open element. */
  void skip() throws XMLStreamException {
    for (int open = 1; open > 0; ) {
      open += nextChild() ? 1 : -1;
      if (open > PlatformReader.MAX_NESTING) {
        throw PlatformReader.tooDeep();
      }
    }
  }

  String name() {
    return reader.getLocalName();
  }

  int line() {
    return Math.max(1, reader.getLocation().getLineNumber());
  }

  String required(String attribute) {
    if (reader.getAttributeValue(null, attribute) == null) {
      throw new Refusal("<" + name() + "> lacks the attribute '" + attribute + "'");
    }
    return optional(attribute, "");
  }

  /** As in SimGrid, an empty attribute counts as absent. */
  String optional(String attribute, String otherwise) {
    String value = reader.getAttributeValue(null, attribute);
    if (value != null && value.length() > Limits.NAME_CHARS) {
      throw new Refusal(
          "the attribute '" + attribute + "' is longer than " + Limits.NAME_CHARS + " characters");
    }
    if (value != null && value.indexOf('\uFFFD') >= 0) {
      throw new Refusal("the attribute '" + attribute + "' is not UTF-8; save the file as UTF-8");
    }
    return value == null || value.isEmpty() ? otherwise : value;
  }

  /** The parser holds a whole tag or comment in memory, so one must not be endless. */
  private static final class MeteredStream extends FilterInputStream {
    long sinceEvent;

    MeteredStream(InputStream in) {
      super(in);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      int read = in.read(into, offset, length);
      sinceEvent += read;
      if (sinceEvent > Limits.LINE_BYTES) {
        throw new Refusal("a tag or comment is longer than " + (Limits.LINE_BYTES >> 20) + " MiB");
      }
      return read;
    }
  }
}
