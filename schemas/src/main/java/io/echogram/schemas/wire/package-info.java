/** Kafka's side of the data: topics, Avro encoding and schema registries. */
package io.echogram.schemas.wire;
