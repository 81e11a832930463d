package io.echogram.processor.topology;

import io.echogram.schemas.avro.EventBatch;
import io.echogram.schemas.avro.InputBatch;
import io.echogram.schemas.avro.LinkWindow;
import io.echogram.schemas.avro.MessageBatch;
import io.echogram.schemas.avro.RunStatus;
import io.echogram.schemas.wire.AvroCodec;
import io.echogram.schemas.wire.Cluster;

/** The codecs of the topics. */
record Codecs(
    AvroCodec<InputBatch> input,
    AvroCodec<EventBatch> events,
    AvroCodec<MessageBatch> messages,
    AvroCodec<LinkWindow> windows,
    AvroCodec<RunStatus> runs) {

  static Codecs of(Cluster cluster) {
    return new Codecs(
        cluster.codec(InputBatch::new, cluster.topics().input()),
        cluster.codec(EventBatch::new, cluster.topics().events()),
        cluster.codec(MessageBatch::new, cluster.topics().messages()),
        cluster.codec(LinkWindow::new, cluster.topics().windows()),
        cluster.codec(RunStatus::new, cluster.topics().runs()));
  }
}
