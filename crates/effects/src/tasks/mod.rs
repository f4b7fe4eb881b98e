//! Tasks that a project declares: package.json scripts, Makefiles, justfiles and mise tasks.
