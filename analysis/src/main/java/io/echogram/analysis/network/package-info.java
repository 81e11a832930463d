/**
 * Maps traffic onto a platform's routes and network links, and averages Paje's resource variables.
 */
package io.echogram.analysis.network;
