package io.echogram.ingest.simgrid;

/** Why a correct program's send or receive can lack its partner in SimGrid's trace. */
final class Excuses {
  static final String SENDRECV = "SimGrid does not record an MPI_Sendrecv with MPI_PROC_NULL";
  static final String POLLING =
      "SimGrid does not record a receive that ends in MPI_Test, its kin or MPI_Waitsome";
  static final String NO_COMPLETION =
      "SimGrid did not record the end of this rank's MPI_Irecv, as with MPI_Waitsome, or with any wait before version 3.20";
  static final String PERSISTENT =
      "SimGrid does not record MPI_Start's peer for MPI_PROC_NULL or outside MPI_COMM_WORLD";
  static final String NO_SEND =
      "SimGrid did not record the send, as for an MPI_Sendrecv with MPI_PROC_NULL";
  static final String NO_SUCH_RANK = "SimGrid names a peer that is not in the trace";

  private Excuses() {}
}
