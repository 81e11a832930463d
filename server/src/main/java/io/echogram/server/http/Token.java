package io.echogram.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.echogram.schemas.BadInputException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** The secret that opens the API. It has no text form, so that it cannot slip into a log. */
public final class Token {
  private static final String SCHEME = "Bearer ";

  private final String secret;

  /**
   * @param source where it came from, for the message if it is of no use
   */
  public Token(String secret, String source) {
    if (!secret.matches("[!-~]{1,4096}")) {
      throw new BadInputException(
          source + " must hold the token: one word of ASCII letters, digits and punctuation");
    }
    this.secret = secret;
  }

  /** A new one that nobody can guess. */
  public static Token random() {
    byte[] bytes = new byte[24];
    new SecureRandom().nextBytes(bytes);
    return new Token(HexFormat.of().formatHex(bytes), "");
  }

  /** Only for where its owner alone sees it. */
  public String reveal() {
    return secret;
  }

  String authorization() {
    return SCHEME + secret;
  }

  /** The time this takes depends only on the length of what is offered. */
  boolean isIn(@Nullable String authorization) {
    return authorization != null
        && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
        && MessageDigest.isEqual(
            authorization.substring(SCHEME.length()).strip().getBytes(UTF_8),
            secret.getBytes(UTF_8));
  }
}
