// Which launch of a job a rank belongs to, and whether all ranks of that launch have the collector.
// A message to a rank without the collector would hang the job or reach the program, so both are
// settled through the folder.
#include "job.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { VALUE_BYTES = 32, PATH_BYTES = PATH_MAX + 160, LONGEST_PAUSE_US = 200000 };

// MPI_Init ends on all ranks at about the same time, so a file that takes longer will not come.
static const int64_t PATIENCE_NS = 3000000000;
// For rank 0 to count the files of a large job on a slow file system.
static const int64_t COUNTING_NS = 60000000000;

static char shared[PATH_MAX + 16]; // The folder of what the ranks agree on.
static int number;
static bool identified;

static bool read_agreed(const char *name, char value[VALUE_BYTES]) {
  char path[PATH_BYTES];
  (void)snprintf(path, sizeof path, "%s/%s/value", shared, name);
  // NFS remembers that a name was not there until its folder is opened again.
  DIR *folder = opendir(shared);
  if (folder)
    closedir(folder);
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = file < 0 ? -1 : read(file, value, VALUE_BYTES - 1);
  if (file >= 0)
    close(file);
  value[length > 0 ? length : 0] = '\0';
  return length > 0;
}

// The first proposal under a name stands, since a folder cannot be renamed over one that holds a
// file. That is atomic on network file systems too. Gives false if there is no value.
static bool agree(const struct header *header, const char *name, const char *proposal,
                  char value[VALUE_BYTES]) {
  if (read_agreed(name, value))
    return true;
  char own[PATH_BYTES], path[PATH_BYTES + 8], target[PATH_BYTES];
  (void)snprintf(
      own, sizeof own, "%s/%llx.proposal", shared,
      (unsigned long long)mix(hash_text((uint64_t)getpid(), header->node), (uint64_t)host_now()));
  (void)snprintf(path, sizeof path, "%s/value", own);
  (void)snprintf(target, sizeof target, "%s/%s", shared, name);
  mkdir(own, 0777);
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
  bool written = file >= 0 && !(errno = files_reserve(file, 0, (int64_t)strlen(proposal))) &&
                 write(file, proposal, strlen(proposal)) == (ssize_t)strlen(proposal);
  if (file >= 0 && !close(file) && written && !rename(own, target))
    return snprintf(value, VALUE_BYTES, "%s", proposal) > 0;
  int error = errno;
  unlink(path);
  rmdir(own);
  bool found = read_agreed(name, value);
  errno = error;
  return found;
}

// What all ranks of one launch have in common, and those of another have not.
static uint64_t identity(int ranks) {
  // With Hydra's own PMI, a PMIx namespace is that of whatever started Hydra.
  bool hydra = getenv("PMI_FD") || getenv("PMI_PORT");
  const char *ours = getenv("ECHOGRAM_LAUNCH_ID"), *pmix = hydra ? NULL : getenv("PMIX_NAMESPACE");
  const char *spawned = getenv("PMI_SPAWNED");
  bool is_spawned = spawned && strcmp(spawned, "0") != 0; // It inherits the id of its parent.
  identified = pmix || (ours && !is_spawned);
  uint64_t hash = mix(mix(1, (uint64_t)ranks), is_spawned);
  return hash_text(hash_text(hash, ours ? ours : ""), pmix ? pmix : "");
}

int launch_join(const struct header *header, bool willing, char folder[PATH_MAX]) {
  char out[PATH_MAX], name[VALUE_BYTES], own[VALUE_BYTES], agreed[VALUE_BYTES], path[PATH_BYTES];
  mkdir(out_folder(), 0700);
  if (!realpath(out_folder(), out))
    return -1;
  (void)snprintf(shared, sizeof shared, "%s/.launches", out);
  mkdir(shared, 0777);
  (void)snprintf(own, sizeof own, "%016llx", (unsigned long long)identity(header->ranks));
  for (number = 1;; number++) {
    (void)snprintf(name, sizeof name, "%d.id", number);
    if (!agree(header, name, own, agreed))
      return -1;
    if (strcmp(agreed, own) != 0)
      continue;
    if (snprintf(folder, PATH_MAX, number == 1 ? "%s" : "%s/launch-%d", out, number) >= PATH_MAX) {
      errno = ENAMETOOLONG;
      return -1;
    }
    // A rank that will not take part says so before its file can be counted.
    (void)snprintf(name, sizeof name, "%d.whole", number);
    if (!willing && !agree(header, name, "no", agreed))
      return -1;
    mkdir(folder, 0777);
    (void)snprintf(path, sizeof path, "%s/rank-%d.0.events", folder, header->rank);
    int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    // If the rank is there already, that was an earlier launch with the same id.
    if (descriptor >= 0 || errno != EEXIST)
      return descriptor;
  }
}

static int count_ranks(const char *folder) {
  DIR *listing = opendir(folder);
  int count = 0;
  for (struct dirent *entry; listing && (entry = readdir(listing));) {
    const char *dot = strchr(entry->d_name, '.');
    count += !strncmp(entry->d_name, "rank-", 5) && dot && !strcmp(dot, ".0.events");
  }
  if (listing)
    closedir(listing);
  return count;
}

// Looks soon at first, and then seldom enough for thousands of ranks to share one file server.
static void pause_since(int64_t start) {
  int64_t microseconds = 100 + (host_now() - start) / 4000;
  usleep((useconds_t)(microseconds < LONGEST_PAUSE_US ? microseconds : LONGEST_PAUSE_US));
}

static bool do_all_come(const char *folder, int ranks) {
  int64_t start = host_now(), grown = start;
  for (int seen = 0; host_now() - grown < PATIENCE_NS; pause_since(start)) {
    int count = count_ranks(folder);
    if (count >= ranks)
      return count == ranks;
    grown = count > seen ? host_now() : grown;
    seen = count;
  }
  return false;
}

bool launch_is_whole(const struct header *header, const char *folder) {
  if (header->ranks == 1)
    return true;
  // The files might be those of two launches.
  if (!identified)
    return false;
  char name[VALUE_BYTES], agreed[VALUE_BYTES], first[PATH_BYTES];
  (void)snprintf(name, sizeof name, "%d.whole", number);
  (void)snprintf(first, sizeof first, "%s/rank-0.0.events", folder);
  if (read_agreed(name, agreed))
    return !strcmp(agreed, "yes");
  // Rank 0 counts the files. The others say no if it has not answered in time.
  bool whole = header->rank == 0 && do_all_come(folder, header->ranks);
  for (int64_t start = host_now(); header->rank > 0 && !read_agreed(name, agreed);
       pause_since(start))
    if (host_now() - start > PATIENCE_NS &&
        (host_now() - start > COUNTING_NS || access(first, F_OK)))
      break;
  return agree(header, name, whole ? "yes" : "no", agreed) && !strcmp(agreed, "yes");
}
