/** The kinds of problems that reading a trace can report, each with its severity and remedy. */
package io.echogram.schemas.anomaly;
