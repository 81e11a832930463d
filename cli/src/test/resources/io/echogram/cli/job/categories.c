// Programs whose time is not all work. argv[1] picks one, and each rank prints for how long its
// threads have worked, by their own clocks. Sleeps stand for work, so that a busy machine
// changes little.
#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank;
static double worked;

static __attribute__((noinline)) void work(int milliseconds) {
  double start = omp_get_wtime();
  usleep(milliseconds * 1000);
  double length = omp_get_wtime() - start;
#pragma omp atomic
  worked += length;
}

static void uneven(void) {
  for (int step = 0; step < 4; step++) {
#pragma omp parallel num_threads(4) // uneven
    work(omp_get_thread_num() == 2 ? 100 + 100 * rank : 1);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static __attribute__((noinline)) void assemble(void) {
  double start = omp_get_wtime();
  usleep(200000);
  worked += omp_get_wtime() - start;
}

static void serial(void) {
  for (int step = 0; step < 3; step++) {
    assemble();
#pragma omp parallel num_threads(4)
    work(20);
  }
}

static void critical(void) {
#pragma omp parallel num_threads(4)
  for (int step = 0; step < 5; step++) {
#pragma omp critical
    work(30);
  }
}

static void tasks(void) {
#pragma omp parallel num_threads(4)
#pragma omp single
  for (int task = 0; task < 16; task++) {
#pragma omp task
    work(100);
  }
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *work_in_turn(void *unused) {
  pthread_mutex_lock(&lock);
  work(300);
  pthread_mutex_unlock(&lock);
  return unused;
}

static void turns(void) {
  pthread_t threads[3];
  for (int i = 0; i < 3; i++)
    pthread_create(&threads[i], NULL, work_in_turn, NULL);
  for (int i = 0; i < 3; i++)
    pthread_join(threads[i], NULL);
}

// Rank 1 polls for a late message, and does what the mode says between its polls.
static void poll_for_message(const char *mode) {
  int found = 0, value = 0;
  if (rank == 0) {
    work(600);
    MPI_Send(&value, 1, MPI_INT, 1, 0, MPI_COMM_WORLD);
    return;
  }
  // No poll follows this one's sleep.
  MPI_Iprobe(0, 1, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  work(100);
  MPI_Request request;
  MPI_Irecv(&value, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  while (MPI_Test(&request, &found, MPI_STATUS_IGNORE), !found) {
    double start = omp_get_wtime();
    if (!strcmp(mode, "sleeps"))
      usleep(2000);
    if (!strcmp(mode, "overlaps")) {
      while (omp_get_wtime() - start < 0.001)
        ;
      worked += omp_get_wtime() - start;
    }
  }
}

static int checkpoint;

static void save(int signal) { (void)signal, (void)!write(checkpoint, "x", 1); }

// Rank 0 writes for all, in tiny pieces, and each rank reads that back.
static void files(void) {
  char bytes[100] = "";
  MPI_File shared;
  if (rank == 0) {
    int file = open("tiny.dat", O_CREAT | O_WRONLY, 0600);
    for (int i = 0; i < 300000; i++)
      (void)!write(file, bytes, 10); // tiny
    close(file);
    FILE *text = fopen("text.dat", "w");
    for (int i = 0; i < 10000; i++)
      (void)fprintf(text, "%9d\n", i);
    (void)fwrite(bytes, 1, sizeof bytes, text);
    (void)fclose(text);
    checkpoint = open("signal.dat", O_CREAT | O_WRONLY, 0600);
    (void)signal(SIGUSR1, save);
    (void)raise(SIGUSR1);
  }
  MPI_File_open(MPI_COMM_WORLD, "shared.dat", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL,
                &shared);
  MPI_File_write_at_all(shared, rank * 100L, bytes, 25, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&shared);
  FILE *text = fopen("text.dat", "r");
  while (fgets(bytes, sizeof bytes, text))
    ;
  (void)fclose(text);
}

int main(int count, char **words) {
  int level = 0;
  MPI_Init_thread(&count, &words, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Barrier(MPI_COMM_WORLD);
  const char *what = words[1];
  if (!strcmp(what, "uneven") || !strcmp(what, "hangs"))
    uneven();
  else if (!strcmp(what, "serial"))
    serial();
  else if (!strcmp(what, "critical"))
    critical();
  else if (!strcmp(what, "tasks"))
    tasks();
  else if (!strcmp(what, "turns"))
    turns();
  else if (!strcmp(what, "files"))
    files();
  else
    poll_for_message(what);
  if (!strcmp(what, "hangs"))
    MPI_Recv(&level, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  printf("rank-%d %f\n", rank, worked);
  return MPI_Finalize();
}
