package io.echogram.schemas.anomaly;

/**
 * What recorders leave out, as shown beside the ends that lack a partner. Stored runs hold these
 * texts.
 */
public final class RecorderGaps {
  public static final String EZTRACE =
      "EZTrace does not record the messages of MPI_Irecv and MPI_Sendrecv";
  public static final String UNVOUCHED =
      "the recorder does not vouch for all messages (OTF2::MPI_COMMUNICATION_COMPLETE)";
  public static final String SWITCHED_OFF = "the program switched the recording off for a time";

  private RecorderGaps() {}
}
