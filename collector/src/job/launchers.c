// The collector inside a launcher such as mpirun, wherever a job script calls it. It gives the
// launch an id, and has the launcher pass the collector's variables on to the ranks of every node.
#include "job.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *const VARIABLES[] = {"LD_PRELOAD",      "ECHOGRAM_OUT",
                                        "ECHOGRAM_CHECK",  "ECHOGRAM_LIMIT",
                                        "ECHOGRAM_KEEP",   "ECHOGRAM_LAUNCH_ID",
                                        "ECHOGRAM_CLOCKS", "ECHOGRAM_SAMPLE_RATE",
                                        "ASAN_OPTIONS",    NULL};

// Names count up to their first dot, as in mpirun.openmpi.
static bool is_among(const char *path, const char *const *names) {
  const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
  size_t length = strcspn(name, ".");
  while (*names && (strlen(*names) != length || strncmp(name, *names, length) != 0))
    names++;
  return *names;
}

static bool lists(const char *list, const char *name, char separator) {
  size_t length = strlen(name);
  for (const char *at = list; (at = strstr(at, name)); at++)
    if ((at == list || at[-1] == separator || at[-1] == '=') &&
        (!at[length] || at[length] == separator || at[length] == '='))
      return true;
  return false;
}

// A list with the names of the collector's variables added, or as it was without memory.
static char *with_variables(char *list, char separator) {
  for (const char *const *name = VARIABLES; *name; name++) {
    char *longer = NULL;
    if (getenv(*name) && !lists(list, *name, separator) &&
        asprintf(&longer, "%s%.*s%s", list, *list ? 1 : 0, &separator, *name) > 0)
      list = longer;
  }
  return list;
}

static void extend(const char *variable, char *otherwise, char separator) {
  char *list = getenv(variable);
  setenv(variable, with_variables(list ? list : otherwise, separator), 1);
}

// A word with the collector added to the libraries that begin at an offset.
static char *with_collector(char *word, const char *libraries) {
  char *longer = NULL;
  int end = (int)(libraries - word) + (int)strcspn(libraries, ",;");
  return !has_collector(libraries) &&
                 asprintf(&longer, "%.*s:%s%s", end, word, collector_path(), word + end) > 0
             ? longer
             : word;
}

// The user's own LD_PRELOAD among the launcher's options would replace ours on other nodes.
static void add_to_preloads(int count, char **words) {
  static const char *const options[] = {
      "-x", "--x", "-env", "-genv", "--env", "--export", "mca_base_env_list", NULL};
  for (int i = 1; i < count; i++) {
    if (!is_among(words[i - 1], options) && strncmp(words[i], "--export=", 9) != 0)
      continue;
    const char *setting = strstr(words[i], "LD_PRELOAD=");
    if (setting)
      words[i] = with_collector(words[i], strchr(setting, '=') + 1);
    else if (!strcmp(words[i], "LD_PRELOAD") && strstr(words[i - 1], "env") &&
             !strstr(words[i - 1], "list") && i + 1 < count)
      words[i + 1] = with_collector(words[i + 1], words[i + 1]);
  }
}

static char *with_exports(char *list) {
  return !strncasecmp(list, "ALL", 3) ? list
                                      : with_variables(strcasecmp(list, "NONE") ? list : "", ',');
}

// srun passes on all variables, unless it or sbatch was given a list.
static void add_to_exports(int count, char **words) {
  char *inherited = getenv("SLURM_EXPORT_ENV"), *option = NULL;
  if (inherited)
    setenv("SLURM_EXPORT_ENV", with_exports(inherited), 1);
  for (int i = 1; i < count; i++)
    if (!strcmp(words[i - 1], "--export"))
      words[i] = with_exports(words[i]);
    else if (!strncmp(words[i], "--export=", 9) &&
             asprintf(&option, "--export=%s", with_exports(words[i] + 9)) > 0)
      words[i] = option;
}

// Hydra passes on all variables, unless it is given a list or told to pass on none.
static void add_to_hydra_lists(int count, char **words) {
  char *option = NULL;
  for (int i = 1; i < count; i++)
    if (!strcmp(words[i - 1], "-genvlist") || !strcmp(words[i - 1], "-envlist"))
      words[i] = with_variables(words[i], ',');
    else if ((!strcmp(words[i], "-genvnone") || !strcmp(words[i], "-envnone")) &&
             asprintf(&option, "-%slist=%s", words[i][1] == 'g' ? "genv" : "env",
                      with_variables("", ',')) > 0)
      words[i] = option;
}

// Open MPI up to 4 passes on only the variables that are named, either by -x or in the parameter
// mca_base_env_list, and refuses both at once. Its mpirun calls this for each program, once it has
// read that parameter from wherever it is set.
EXPORTED int mca_base_var_process_env_list_from_file(char ***settings) {
  int (*real)(char ***) = look_up(RTLD_NEXT, "mca_base_var_process_env_list_from_file");
  int (*append)(char ***, const char *) = look_up(RTLD_NEXT, "opal_argv_append_nosize");
  int result = real ? real(settings) : 0;
  const char *delimiter = getenv("OMPI_MCA_mca_base_env_list_delimiter");
  if (result || !append || !out_folder())
    return result;
  if (getenv("OMPI_MCA_mca_base_env_list")) {
    extend("OMPI_MCA_mca_base_env_list", "", *(delimiter ? delimiter : ";"));
    return result;
  }
  for (const char *const *name = VARIABLES; *name; name++) {
    char *setting = NULL;
    if (getenv(*name) && asprintf(&setting, "%s=%s", *name, getenv(*name)) > 0)
      append(settings, setting);
    free(setting);
  }
  return result;
}

static void prepare_launcher(int count, char **words) {
  static const char *const launchers[] = {"mpirun", "mpiexec", "orterun", "prterun", "prun", "srun",
                                          "aprun",  "jsrun",   "lrun",    "flux",    NULL};
  static const char *const daemons[] = {"orted", "prted", "hydra_pmi_proxy", "hydra_bstrap_proxy",
                                        NULL};
  if (!out_folder() || !is_among(program_invocation_name, launchers))
    return;
  // Under Slurm, mpirun starts its daemons with srun, which is a part of the same launch.
  for (int i = 1; i < count; i++)
    if (is_among(words[i], daemons))
      return;
  char host[64] = "", id[128];
  gethostname(host, sizeof host - 1);
  (void)snprintf(id, sizeof id, "%s-%d-%lld", host, (int)getpid(), (long long)host_now());
  setenv("ECHOGRAM_LAUNCH_ID", id, 1);
  add_to_preloads(count, words);
  add_to_hydra_lists(count, words);
  if (!strcmp(program_invocation_short_name, "srun"))
    add_to_exports(count, words);
#if OMPI_MAJOR_VERSION >= 5
  extend("PMIX_MCA_pmdl_ompi_include_envars", "OMPI_*,OPAL_*", ',');
#endif
}

// Not a constructor, since optimising across files merges those and drops their arguments.
__attribute__((section(".init_array"), used)) static void (*at_start)(int,
                                                                      char **) = prepare_launcher;
