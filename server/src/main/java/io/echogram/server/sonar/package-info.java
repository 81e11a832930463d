/** Writes the files of {@code --sonar}, in SONAR's own format. */
package io.echogram.server.sonar;
