//! Large zeroed blocks of memory.
