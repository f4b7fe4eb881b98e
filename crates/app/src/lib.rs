//! Configuration, the hook and the commands of the automode program.
