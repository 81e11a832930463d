package io.echogram.server.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.echogram.schemas.wire.BuiltInRegistry;
import io.echogram.schemas.wire.Topics;
import io.echogram.server.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;

/** The built-in schemas of the topics, as Confluent's registry would hold them. */
final class Subjects {
  /** The components are Confluent's JSON fields. */
  record Version(String subject, int version, int id, String schema) {}

  /** A failure under one of Confluent's codes, which begin with the HTTP status. */
  static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int code;

    Refusal(int code, String message) {
      super(message);
      this.code = code;
    }

    int code() {
      return code;
    }
  }

  private final List<Version> all = new ArrayList<>();

  Subjects(Topics topics) {
    for (BuiltInRegistry.Entry entry : BuiltInRegistry.ENTRIES) {
      if (entry.topic() != null) {
        String subject = entry.topic().apply(topics) + "-value";
        all.add(
            new Version(subject, under(subject).size() + 1, entry.id(), entry.schema().toString()));
      }
    }
  }

  List<String> names() {
    return all.stream().map(Version::subject).distinct().sorted().toList();
  }

  Version withId(String id) {
    return all.stream()
        .filter(each -> Integer.toString(each.id()).equals(id))
        .findFirst()
        .orElseThrow(() -> new Refusal(40403, "there is no schema with the id " + id));
  }

  /** Oldest first. */
  List<Version> versions(String subject) {
    List<Version> versions = under(subject);
    if (versions.isEmpty()) {
      throw new Refusal(40401, "there is no subject '" + subject + "'");
    }
    return versions;
  }

  Version version(String subject, String number) {
    List<Version> versions = versions(subject);
    if (number.equals("latest") || number.equals("-1")) {
      return versions.get(versions.size() - 1);
    }
    return versions.stream()
        .filter(each -> Integer.toString(each.version()).equals(number))
        .findFirst()
        .orElseThrow(() -> new Refusal(40402, "'" + subject + "' has no version " + number));
  }

  /** The version, if any, that has the schema in the body of a request. */
  Optional<Version> matching(String subject, String body) {
    Schema asked;
    try {
      asked = new Schema.Parser().parse(Json.MAPPER.readTree(body).path("schema").asText());
    } catch (JsonProcessingException | RuntimeException e) {
      // Avro has no one exception for this: an unknown name is a NullPointerException.
      throw new Refusal(42201, "the body is not JSON with an Avro schema as the text of 'schema'");
    }
    return under(subject).stream()
        .filter(each -> new Schema.Parser().parse(each.schema()).equals(asked))
        .findFirst();
  }

  private List<Version> under(String subject) {
    return all.stream().filter(each -> each.subject().equals(subject)).toList();
  }
}
