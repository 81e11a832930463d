/**
 * Where the ranks' time goes: profiles, call trees, waits and load balance, and which waits the
 * trace cannot tell.
 */
package io.echogram.analysis.time;
