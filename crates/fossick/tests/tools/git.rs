//! What the tools say of a checkout that lacks something, or has a second copy. Real git makes them.

use std::process::Command;

use fossick_testing::has_git;
use serde_json::json;

use crate::{Answer, Project};

pub(crate) const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
    oid sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef\nsize 81920\n";

impl Project {
    /// A real repository, with `files` committed.
    pub(crate) fn committed(files: &[(&str, &str)]) -> Self {
        let project = Self::new(files);
        project.git("init --quiet");
        project.commit();
        project
    }

    pub(crate) fn commit(&self) {
        self.git("add --force .");
        self.git("commit --quiet --allow-empty --no-gpg-sign --no-verify --message=files");
    }

    #[track_caller]
    pub(crate) fn git(&self, command: &str) {
        let mut git = Command::new("git");
        git.current_dir(self.path("")).args(["-c", "user.name=t", "-c", "user.email=t@t.invalid"]);
        for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            git.env_remove(name);
        }
        let output = git.args(command.split(' ')).output().expect("these tests need git");
        assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    }

    /// What a clone without `--recurse-submodules` leaves.
    pub(crate) fn add_empty_submodule(&self, path: &str) {
        self.git(&format!("update-index --add --cacheinfo 160000,{},{path}", "a".repeat(40)));
        std::fs::create_dir_all(self.path(path)).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> Answer {
        self.call("read_file", json!({"target_file": path}))
    }
}

#[test]
fn a_submodule_that_is_not_checked_out_is_named_where_it_could_be_the_cause() {
    if !has_git() {
        return;
    }
    let project = Project::committed(&[("src/a.c", "fig")]);
    project.add_empty_submodule("deps/Zlib");
    project.git("config core.ignoreCase true");
    let note = "Not checked out: 1 submodule, deps/Zlib/. `git submodule update --init`";
    for path in ["", "deps", "deps/Zlib"] {
        project.grep(json!({"pattern": "kiwi", "path": path})).says(note);
        project.call("glob", json!({"pattern": "*.h", "path": path})).says(note);
        project.read(path).says(note);
    }
    project.grep(json!({"pattern": "kiwi", "no_ignore": true})).says(note);
    project.read("deps").says("Zlib/ (submodule, not checked out)");
    let absolute = project.path("deps/Zlib/src/[x].h");
    for missing in ["deps/Zlib/zlib.h", absolute.to_str().unwrap()] {
        project.read(missing).says("the submodule \"deps/Zlib/\" is not checked out");
        project.grep(json!({"pattern": "kiwi", "path": missing})).says("is not checked out");
    }

    project.grep(json!({"pattern": "fig"})).lacks("submodule");
    project.grep(json!({"pattern": "kiwi", "path": "src"})).lacks("submodule");
    project.grep(json!({"pattern": "kiwi", "glob": "src/**"})).lacks("submodule");
    project.read("src/b.c").lacks("submodule");
    let denying = Project { deny: vec!["Zlib".into()], ..project };
    denying.grep(json!({"pattern": "kiwi"})).lacks("Zlib");
    std::fs::remove_dir_all(denying.path("deps")).unwrap();
    Project { deny: Vec::new(), ..denying }
        .grep(json!({"pattern": "kiwi"}))
        .says("1 submodule, deps/.");
}

#[test]
fn a_repository_below_the_root_is_asked_too() {
    if !has_git() {
        return;
    }
    let project = Project::committed(&[("a.c", "")]);
    project.add_empty_submodule("lib");
    let above = fossick::Tools::new(fossick::Engine::new(project.dir.path()).unwrap());
    Answer::from(above.call("grep", &json!({"pattern": "kiwi"}))).says("1 submodule, root/lib/");
}

#[test]
fn what_a_sparse_checkout_leaves_out_is_named_in_every_form_of_index() {
    if !has_git() {
        return;
    }
    let files = [("app/a.c", "fig"), ("docs/deep/b.md", "kiwi"), ("app/old/c.py", "kiwi")];
    for commands in [
        &["sparse-checkout set --no-cone /app/a.c"][..],
        &["sparse-checkout set --no-cone /app/a.c", "update-index --index-version=4"],
        &[
            "config splitIndex.maxPercentChange 100",
            "update-index --split-index",
            "sparse-checkout set --no-cone /app/a.c",
        ],
        &["sparse-checkout set --sparse-index app/new"],
    ] {
        let project = Project::committed(&files);
        commands.iter().for_each(|command| project.git(command));
        let note = "sparse checkout, and so not on disk: docs/, app/old/.";
        project.grep(json!({"pattern": "kiwi"})).says(note);
        project.read(".").says(note);
        project.call("glob", json!({"pattern": "docs/**/*.md"})).says("not on disk: docs/.");
        for missing in ["docs", "docs/deep/b.md"] {
            project.read(missing).says("\"docs/\" is outside git's sparse checkout");
        }
        project.grep(json!({"pattern": "fig"})).lacks("sparse");
        project.read("app/b.c").lacks("sparse");
    }
}

#[test]
fn a_sparse_checkout_is_not_blamed_for_what_it_does_not_hold() {
    if !has_git() {
        return;
    }
    let project = Project::committed(&[("a.c", ""), ("local.ini", ""), ("docs/b.md", "")]);
    project.git("update-index --skip-worktree local.ini");
    project.grep(json!({"pattern": "kiwi"})).lacks("sparse");
    project.git("sparse-checkout set app");
    project.grep(json!({"pattern": "kiwi", "type": "md"})).says("sparse");
    project.grep(json!({"pattern": "kiwi", "type": "c"})).lacks("sparse");
    project.call("glob", json!({"pattern": "*.py"})).lacks("sparse");
    project.write(".aiignore", "docs");
    project.grep(json!({"pattern": "kiwi"})).lacks("docs");
}

#[test]
fn an_lfs_pointer_does_not_pass_for_its_file() {
    let crlf = LFS_POINTER.replace('\n', "\r\n");
    let project = Project::new(&[
        ("data/rows.csv", LFS_POINTER),
        ("data/plan.pdf", &crlf),
        ("data/gen.py", LFS_POINTER),
        ("logo.png", LFS_POINTER),
        ("notes.md", &format!("fig\n{LFS_POINTER}")),
    ]);
    let found = project.grep(json!({"pattern": "kiwi"}));
    found
        .says("Git LFS pointer was there to search for data/gen.py, data/rows.csv. `git lfs pull`");
    project.grep(json!({"pattern": "kiwi", "path": "data/plan.pdf"})).says("Git LFS pointer");
    project.grep(json!({"pattern": "fig"})).lacks("LFS");
    project.read("data").says("rows.csv (Git LFS pointer)").says("git lfs pull");
    for path in ["data/rows.csv", "data/plan.pdf", "logo.png"] {
        project.read(path).says("only a Git LFS pointer");
    }
    project.call("read_file", json!({"path": "data/gen.py", "outline": true})).says("LFS pointer");
    project.read("notes.md").lacks("pointer");
}

#[test]
fn a_new_worktree_is_named_once_and_then_in_every_empty_answer() {
    if !has_git() {
        return;
    }
    let project = Project::committed(&[(".gitignore", ".trees"), ("a.c", "fig")]);
    let tools = project.tools();
    let call = |tool, arguments| Answer::from(tools.call(tool, &arguments));
    call("grep", json!({"pattern": "kiwi"})).lacks("worktree");

    project.git("worktree add --quiet --detach .trees/one");
    let note = "Other git worktrees: .trees/one/. If you work in one, start each path with it.]";
    call("read_file", json!({"path": "a.c"})).says("1→fig\n\n[").says(note);
    assert_eq!(call("read_file", json!({"path": "a.c"})).text, "1→fig");
    call("grep", json!({"pattern": "kiwi"})).says(note);
    call("glob", json!({"pattern": "*.h", "ignored": "skip"})).says(note);
    call("read_file", json!({"path": "b.c"})).says(note);
    call("grep", json!({"pattern": "kiwi", "path": project.path(".trees/one")})).lacks("worktree");
    project.grep(json!({"pattern": "fig"})).lacks("worktree");

    project.git("worktree add --quiet --detach ../beside");
    let found = call("grep", json!({"pattern": "fig"}));
    found.says("beside/ (out of these tools' reach). If you work in one, use other").lacks("one/");
    let denying = Project { deny: vec![".trees".into()], ..project };
    denying.grep(json!({"pattern": "kiwi"})).says("beside").lacks(".trees");
}
