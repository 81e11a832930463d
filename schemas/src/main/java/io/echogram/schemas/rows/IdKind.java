package io.echogram.schemas.rows;

/** What an id in a row can stand for. Each kind counts from 0, in the order of definition. */
public enum IdKind {
  TEXT,
  CONTAINER,
  LANE,
  SITE,
  GROUP,
  VARIABLE,
  LINK_LABEL,
  NETWORK_LINK
}
