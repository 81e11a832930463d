/** Events as rows of integers: their layouts, typed views and packed form. */
package io.echogram.schemas.rows;
