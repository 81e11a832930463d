package io.echogram.ingest.preload;

import java.util.regex.Pattern;

/** Tells by its path a file of the system or of a package manager from one of the user's own. */
public final class Installed {
  private static final Pattern FOLDERS =
      Pattern.compile(
          "^/(usr/(local/)?)?(lib|lib32|lib64|libexec|include|bin|sbin|share)/"
              + "|^/(nix/store|gnu/store|cvmfs|opt/(intel|cray|nvidia|rocm[^/]*|rh|ohpc|amd|AMD|arm))/"
              + "|/(spack/opt|opt/spack|spack-stage|easybuild|\\.?conda|(mini|ana)conda\\d?|miniforge\\d?|mambaforge|micromamba)/"
              + "|/((site|dist)-packages|lib(64)?/python\\d[^/]*|include/c\\+\\+|lib(64)?/(gcc|clang))/");

  private Installed() {}

  public static boolean holds(String path) {
    return FOLDERS.matcher(path).find();
  }
}
