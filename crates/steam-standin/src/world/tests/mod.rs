//! The rules, without a socket or a library.
