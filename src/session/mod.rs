//! An interactive run with no screen attached.
