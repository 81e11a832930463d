package io.echogram.schemas.rows;

import io.echogram.schemas.avro.Site;
import java.util.Set;

/**
 * What a thread's time is spent on. Each moment has exactly one category. The ordinals are stored:
 * only append.
 */
public enum TimeCategory {
  /** The program's own work, and its own sleeps. */
  USEFUL,
  /** In MPI, or asleep or spinning between polls that find nothing. */
  MPI,
  /** In MPI-IO or POSIX I/O. */
  IO,
  /** Without work, or waiting for another thread of the rank. */
  IDLE,
  /** Starting and ending MPI. */
  STARTUP;

  /** A thread of an OpenMP team that has no part in the code between two parallel regions. */
  public static final String SERIAL = "!$omp idle";

  /** The barrier that ends a parallel region or a shared loop. */
  public static final String REGION_END = "!$omp implicit barrier";

  /** OpenMP's runtime starts a team, or hands out work. */
  public static final String SCHEDULING = "!$omp scheduling";

  /** The time asleep or spinning between two polls, of which the first has found nothing. */
  public static final String BETWEEN_POLLS = "(between polls)";

  /** What samples find a thread blocked in, whichever lock, condition or join leads there. */
  public static final String BLOCKED_ON_THREAD = "(waiting for a thread)";

  private static final String OPENMP = "!$omp ";

  private static final Set<String> STARTING =
      Set.of(
          "MPI_Init",
          "MPI_Init_thread",
          "MPI_Finalize",
          "MPI_Session_init",
          "MPI_Session_finalize");

  /** OpenMP's constructs are named as Score-P names them. */
  private static final Set<String> BARRIERS = Set.of("!$omp barrier", REGION_END, "!$omp ibarrier");

  private static final Set<String> LOCKS =
      Set.of(
          "!$omp critical",
          "omp_set_lock",
          "omp_set_nest_lock",
          "pthread_mutex_lock",
          "pthread_spin_lock",
          "pthread_mutex_timedlock",
          "pthread_rwlock_rdlock",
          "pthread_rwlock_wrlock");

  private static final Set<String> OTHER_WAITS =
      Set.of(
          SERIAL,
          BLOCKED_ON_THREAD,
          SCHEDULING,
          "!$omp taskwait",
          "!$omp ordered",
          "pthread_join",
          "pthread_barrier_wait",
          "pthread_cond_wait",
          "pthread_cond_timedwait",
          "pthread_cond_clockwait",
          "sem_wait",
          "sem_timedwait",
          "sem_clockwait");

  /**
   * That of the time in a function itself.
   *
   * @param mpi the name of the MPI call that it stands for; empty if none
   */
  public static TimeCategory of(Site site, String mpi) {
    if (!mpi.isEmpty()) {
      return mpi.startsWith("MPI_File_") ? IO : STARTING.contains(mpi) ? STARTUP : MPI;
    }
    return site.getIo() ? IO : isWaiting(site.getFunction()) ? IDLE : USEFUL;
  }

  /** Whether a function waits for another thread. */
  public static boolean isWaiting(String function) {
    return isLock(function) || isBarrier(function) || OTHER_WAITS.contains(construct(function));
  }

  /** Whether a function waits for a lock that another thread holds. */
  public static boolean isLock(String function) {
    return LOCKS.contains(construct(function));
  }

  /** Whether a function waits for all the threads of an OpenMP team. */
  public static boolean isBarrier(String function) {
    return BARRIERS.contains(construct(function));
  }

  /** Whether a function stands for one of OpenMP's constructs. */
  public static boolean isOpenMp(String function) {
    return function.startsWith(OPENMP);
  }

  /** Score-P adds the place to the name, as in "!$omp barrier @solve.c:12". */
  private static String construct(String function) {
    int place = isOpenMp(function) ? function.indexOf(" @") : -1;
    return place < 0 ? function : function.substring(0, place);
  }
}
