//! The Bash interpreter, through the analyser.

#[path = "../support/mod.rs"]
mod support;

#[test]
fn redirections_follow_the_directory() {
    support::Scratch::new().dir("src").check(&[("d=src; cd $d && echo 'a b' > \"x y\"", "write:replace src/x y")]);
}
