// Two ranks make 60 steps of two exchanges each, and then get into the trouble that the argument
// names. It lasts until the file "go-on" exists; a deadlock lasts for good.
#include "echogram.h"
#include <mpi.h>
#include <signal.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

static char large[1 << 20];

__attribute__((noinline)) static void hang(int signal) {
  (void)signal;
  while (access("go-on", F_OK))
    usleep(200000); // NOLINT(bugprone-signal-handler,cert-sig30-c): it is a plain system call.
}

static void reduce_by_polling(void) {
  int one = 1, sum, done = 0;
  MPI_Request request;
  MPI_Iallreduce(&one, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &request);
  while (MPI_Test(&request, &done, MPI_STATUS_IGNORE), !done)
    usleep(2000);
}

// Rank 0 gets the message without the sender's help, which needs Open MPI's single copy.
static void freeze_in_send(int rank, const sigset_t *alarm) {
  if (rank == 1) {
    (void)signal(SIGALRM, hang);
    sigprocmask(SIG_UNBLOCK, alarm, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 500000}}, NULL);
    MPI_Send(large, sizeof large, MPI_CHAR, 0, 0, MPI_COMM_WORLD); // frozen
  } else {
    sleep(2);
    MPI_Recv(large, sizeof large, MPI_CHAR, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int count, char **words) {
  sigset_t alarm;
  sigemptyset(&alarm);
  sigaddset(&alarm, SIGALRM);
  sigprocmask(SIG_BLOCK, &alarm, NULL);
  int rank;
  MPI_Init(&count, &words);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int step = 0; step < 62; step++) {
    if (step == 60 && !strcmp(words[1], "deadlock"))
      MPI_Recv(large, 1, MPI_CHAR, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (step == 60 && !strcmp(words[1], "frozen"))
      freeze_in_send(rank, &alarm);
    if (step == 60 && !strcmp(words[1], "outside") && rank == 1)
      hang(0);
    for (int half = 0; half < 2; half++) {
      usleep(5000);
      reduce_by_polling();
    }
    echogram_step();
  }
  MPI_Finalize();
}
