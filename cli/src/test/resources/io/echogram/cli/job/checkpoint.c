// Writes a checkpoint when it is warned by a signal, for as long as the file "written" takes to
// appear, and then tells how many signals it has had.
#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static volatile sig_atomic_t warnings;

static void warn(int number) { warnings += number > 0; }

int main(int count, char **words) {
  MPI_Init(&count, &words);
  const int signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
  for (unsigned i = 0; i < sizeof signals / sizeof *signals; i++)
    (void)signal(signals[i], warn);
  puts("running");
  (void)fflush(stdout);
  while (!warnings)
    usleep(10000);
  puts("warned");
  (void)fflush(stdout);
  while (access("written", F_OK))
    usleep(10000);
  printf("signals: %d\n", warnings);
  MPI_Finalize();
  return 5;
}
