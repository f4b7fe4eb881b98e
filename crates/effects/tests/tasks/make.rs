use crate::check;
use crate::support::Scratch;

fn project(makefile: &str) -> Scratch {
    Scratch::new().file("Makefile", makefile)
}

#[test]
fn variables_follow_the_order_of_their_sources() {
    let scratch = project(
        "LATE = $(NAME)\nEARLY := x$(NAME)\nNAME = a\nSOFT ?= b\nLIST = c\nLIST += d # comment\noverride FIXED = e\n\
         late: ; rm $(LATE)\nearly:\n\trm $(EARLY)\nsoft:\n\trm ${SOFT}\nlist:\n\t@-rm $(LIST)\nfixed:\n\trm $(FIXED)\n\
         own: NAME = f\nown: late\nhome:\n\trm -r $(HOME)/data $$HOME/more\nempty:\n\trm -r $(UNSET)/data\n",
    );
    check(
        &scratch,
        &[
            ("make", "delete a"),
            ("make early", "delete x"),
            ("make late NAME=z", "delete z"),
            ("NAME=z make late", "delete a"),
            ("NAME=z make -e late", "delete z"),
            ("make soft", "delete b"),
            ("SOFT=z make soft", "delete z"),
            ("make list", "delete c; delete d"),
            ("make fixed FIXED=z", "delete e"),
            ("make own", "delete f"),
            ("make home", "delete ~/data; delete ~/more"),
            ("make empty", "delete /data"),
        ],
    );
}

#[test]
fn prerequisites_run_first_and_once() {
    let scratch = project(
        ".DEFAULT_GOAL := all\n.PHONY: all\nother:\n\trm other\nall: a b | c\n\trm all\na: b\n\trm $@\nb c:\n\trm $@\n\
         loop: loop a\nlines:\n\tcd sub\n\trm one \\\n\t  two\n\n\tcd sub && rm three\n",
    );
    check(
        &scratch.dir("sub"),
        &[
            ("make", "delete b; delete a; delete c; delete all"),
            ("make loop", "delete b; delete a"),
            ("make lines", "delete one; delete two; delete sub/three"),
            ("make -j 8 other", "delete other"),
            ("make missing", "unknown"),
        ],
    );
}

#[test]
fn pattern_rules_and_functions_build_a_c_project() {
    let scratch = project(
        "SOURCES := $(wildcard src/*.c)\nOBJECTS := $(SOURCES:src/%.c=out/%.o)\napp: $(OBJECTS)\n\t$(CC) -o $@ $^\n\
         out/%.o: src/%.c\n\t$(CC) $(CFLAGS) -c $< -o $@\nclean:\n\t$(RM) $(addprefix out/,$(notdir $(OBJECTS)))\n\
         wipe-%:\n\trm -r $*\n",
    );
    check(
        &scratch.files(&["src/a.c", "tool.c"]),
        &[
            ("make", "write:generate out/a.o; run:build src/a.c; write:generate app; run:build out/a.o"),
            ("make clean", "delete out/a.o"),
            ("make wipe-data", "delete data"),
            ("make tool", "run:build ."),
            ("make out/b.o", "unknown"),
        ],
    );
}

#[test]
fn files_that_find_prints_meet_the_pattern_rules() {
    let scratch = project(
        "SOURCES := $(shell find src -name '*.c')\nall: $(SOURCES:%.c=out/%.o)\nsources: $(SOURCES)\n\
         out/%.o: %.c\n\trm $<\n",
    );
    check(
        &scratch.files(&["src/deep/a.c"]),
        &[("make", "read:names src; delete src/deep/a.c"), ("make sources", "read:names src")],
    );
}

#[test]
fn templates_and_includes_add_rules() {
    let scratch = project(
        "include more.mk\n-include absent.mk\ndefine rule\nclean-$(1):\n\trm -r $(1)/out\nendef\n\
         $(foreach part,a b,$(eval $(call rule,$(part))))\nnested:\n\t$(MAKE) -C sub clean\n",
    );
    let scratch =
        scratch.file("more.mk", "more:\r\n\trm more\r\n").file("sub/Makefile", "D = out\nclean:\n\trm -r $(D)\n");
    check(
        &scratch,
        &[
            ("make", "delete more"),
            ("make clean-b", "delete b/out"),
            ("make nested", "delete sub/out"),
            ("make nested D=data", "delete sub/data"),
            ("make -n nested", ""),
            ("make -f more.mk", "delete more"),
        ],
    );
    check(&project("include absent.mk\nall:\n"), &[("make", "unknown")]);
}

#[test]
fn a_conditional_that_cannot_be_evaluated_goes_both_ways() {
    let scratch = project(
        "ifeq ($(MODE),a)\nD = a\nelse ifdef MODE\nD = b\nelse\nD = c\nendif\nknown:\n\trm $(D)\n\
         ifneq ($(shell cat flag),on)\nE = d\nelse\nE = e\nendif\nguessed:\n\trm $(E)\n",
    );
    check(
        &scratch,
        &[
            ("make", "read flag; delete c"),
            ("make MODE=a", "read flag; delete a"),
            ("make MODE=z", "read flag; delete b"),
            ("make guessed", "read flag; delete d; delete e"),
        ],
    );
}

#[test]
fn an_unknown_value_matters_only_where_it_is_used() {
    let scratch = project(
        "V = $(shell sort list)\ntest:\n\tcargo test\nshow:\n\techo $(V)\nbare:\n\trm -r -- $(V)\nquoted:\n\trm -r '$(V)'\n",
    );
    check(
        &scratch,
        &[
            ("make test", "run:test ."),
            ("make show", "read list"),
            ("make bare", "read list; delete ?"),
            ("make quoted", "read list; delete ?"),
        ],
    );
}

#[test]
fn a_dry_run_still_runs_some_things() {
    let scratch = project("X := $(shell rm a)\nall:\n\trm b\n\t+rm c\nMakefile: config\n\trm d\n");
    check(&scratch, &[("make -n", "delete a; delete d; delete c")]);
}

#[test]
fn the_environment_and_the_shell_of_recipes_count() {
    check(&project("export D = data\nall:\n\trm -r $$D\n"), &[("make", "delete data")]);
    check(&project("export LD_PRELOAD = x.so\nall:\n\ttrue\n"), &[("make", "unknown")]);
    check(&project("all:\n\tcargo test $(ARGS)\n"), &[("make ARGS=--release", "run:test .")]);
    check(&project("SHELL = python3\nall:\n\techo\n"), &[("make", "unknown")]);
    check(&project(".ONESHELL:\nall:\n\tcd sub\n\trm a\n").dir("sub"), &[("make", "delete sub/a")]);
}
