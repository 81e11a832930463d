package io.echogram.cli.job;

import io.echogram.testsupport.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The MPIs that jobs are tested with: Debian's two, and newer ones under ECHOGRAM_TOOLS. */
public enum Mpi {
  OPEN_MPI_4(".openmpi", null),
  MPICH_4(".mpich", null),
  OPEN_MPI_5("", "openmpi5"),
  MPICH_5("", "mpich5");

  private final String suffix;
  private final String prefix;

  Mpi(String suffix, String prefix) {
    this.suffix = suffix;
    this.prefix = prefix;
  }

  /** Skips the test if it is not installed. */
  public String tool(String name) {
    Path tool =
        prefix == null
            ? Fixtures.requireTool(name + suffix)
            : Fixtures.requireInTools(prefix + "/bin/" + name);
    return tool.toString();
  }

  /** The launcher's command, for ranks that share this machine and its few processors. */
  public List<String> run(int ranks, String... program) {
    String options =
        switch (this) {
          case OPEN_MPI_4 ->
              "--allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca pml ob1 --mca osc sm,pt2pt --mca oob_tcp_if_include lo --mca mpi_yield_when_idle 1";
          case OPEN_MPI_5 ->
              "--allow-run-as-root --oversubscribe --bind-to none --mca btl self,sm --mca pml ob1 --mca osc sm --mca mpi_yield_when_idle 1";
          default -> "-launcher fork -hosts 127.0.0.1 -genv UCX_TLS self,sm";
        };
    List<String> command = new ArrayList<>(List.of(tool("mpirun")));
    command.addAll(List.of(options.split(" ")));
    command.addAll(List.of("-np", Integer.toString(ranks)));
    command.addAll(List.of(program));
    return command;
  }

  /** Builds one of the test programs in a folder, and gives its path. */
  public String compile(Path folder, String source, String... flags)
      throws IOException, InterruptedException {
    String compiler =
        source.endsWith(".c") ? "mpicc" : source.endsWith(".cpp") ? "mpicxx" : "mpif90";
    Path program = folder.resolve(source.replaceFirst("\\..*", ""));
    // conda-forge's wrappers name compilers of its own.
    List<String> command =
        new ArrayList<>(
            List.of(
                "env OMPI_CC=gcc OMPI_CXX=g++ OMPI_FC=gfortran MPICH_CC=gcc MPICH_CXX=g++ MPICH_FC=gfortran"
                    .split(" ")));
    command.addAll(List.of(tool(compiler), "-g", "-I" + Jobs.INCLUDE, "-o", program.toString()));
    if (prefix != null) {
      command.add("-Wl,-rpath," + Path.of(tool(compiler)).resolveSibling("../lib").normalize());
    }
    command.addAll(List.of(flags));
    command.add(Jobs.source(source).toString());
    Fixtures.run(folder, command.toArray(String[]::new));
    return program.toString();
  }
}
