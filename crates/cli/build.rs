//! Links the release program for a quick start on Linux.
//!
//! A hook is a new process for every call, and most of its time goes on page faults. The program is the same without
//! these options, only slower to start, so each is left out unless a trial program links and runs with it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, io};

/// The hook must be able to catch a panic.
const TRIAL: &str = "fn main() { assert!(std::panic::catch_unwind(|| panic!()).is_err()); }";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=link");
    let variable = |name: &str| env::var(name).unwrap_or_default();
    let is_glibc = variable("CARGO_CFG_TARGET_OS") == "linux" && variable("CARGO_CFG_TARGET_ENV") == "gnu";
    let is_dynamic = !variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if variable("PROFILE") != "release" || !is_glibc || !is_dynamic || variable("HOST") != variable("TARGET") {
        return Ok(());
    }
    let out = PathBuf::from(variable("OUT_DIR"));
    fs::write(out.join("libgcc_s.so"), "INPUT(-lgcc_eh)\n")?;
    fs::write(out.join("trial.rs"), TRIAL)?;
    let order = Path::new(&variable("CARGO_MANIFEST_DIR")).join("link/hot.ld");
    let mut taken = Vec::new();
    for option in [
        // At a fixed address, tens of thousands of pointers in constant tables need no patching at start-up.
        "-no-pie".to_owned(),
        // Finds the stand-in above, so that the unwinder is built in and one shared library fewer is loaded.
        format!("-L{}", out.display()),
        // Puts the code and constants that a hook call uses side by side, so that it takes few pages.
        format!("-T{}", order.display()),
    ] {
        let mut trial = Command::new(variable("RUSTC"));
        trial.args(["trial.rs", &format!("-Clink-arg={option}")]);
        trial.args(taken.iter().map(|option| format!("-Clink-arg={option}")));
        trial.args(variable("CARGO_ENCODED_RUSTFLAGS").split('\x1f').filter(|flag| !flag.is_empty()));
        trial.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
        let links = trial.current_dir(&out).stderr(Stdio::null()).status()?.success();
        if links && Command::new(out.join("trial")).stderr(Stdio::null()).status().is_ok_and(|status| status.success())
        {
            println!("cargo::rustc-link-arg-bins={option}");
            taken.push(option);
        }
    }
    Ok(())
}
