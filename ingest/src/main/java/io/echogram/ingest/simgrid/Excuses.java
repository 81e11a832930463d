package io.echogram.ingest.simgrid;

/**
 * Why a correct program's send or receive can lack its partner in SimGrid's trace. What is not
 * recorded cannot be shown, so most are guesses.
 */
final class Excuses {
  static final String SENDRECV =
      "the trace lacks the receive, perhaps because SimGrid does not record an MPI_Sendrecv with MPI_PROC_NULL";
  static final String POLLING =
      "the trace lacks the receive, probably because SimGrid does not record a receive that ends in MPI_Test, its kin or MPI_Waitsome";
  static final String NO_COMPLETION =
      "the trace lacks the end of this rank's MPI_Irecv, perhaps because SimGrid does not record it in MPI_Waitsome, or in any wait before version 3.20";
  static final String PERSISTENT =
      "SimGrid does not record MPI_Start's peer for MPI_PROC_NULL or outside MPI_COMM_WORLD";
  static final String NO_SEND =
      "the trace lacks the send, perhaps because SimGrid does not record an MPI_Sendrecv with MPI_PROC_NULL";
  static final String NO_SUCH_RANK = "SimGrid names a peer that is not in the trace";

  private Excuses() {}
}
