//! Memory that holds machine code.
