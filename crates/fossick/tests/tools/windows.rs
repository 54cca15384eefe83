//! Paths as Windows spells them.

use std::path::PathBuf;

use fossick::{Config, Engine, Tools};
use fossick_testing::{available_or_noted, must_not_skip};
use serde_json::json;

use crate::{Answer, Project};

const FILES: [(&str, &str); 2] = [("src/a.ts", "kiwi"), ("app/[id]/b.ts", "fig")];

#[test]
fn no_path_is_shown_in_its_verbatim_form() {
    let project = Project::new(&[("../other/c.ts", "kiwi")]);
    let [root, other] = ["", "../other"].map(|dir| project.path(dir).canonicalize().unwrap());
    let config = Config { allow: vec![other.clone()], ..Config::new(&root) };
    let tools = Tools::new(Engine::with_config(config).unwrap());
    let plain = |path: &PathBuf| path.to_str().unwrap().strip_prefix(r"\\?\").unwrap().to_owned();
    assert_eq!(tools.engine().root().as_os_str(), &*plain(&root));

    let shown = plain(&other).replace('\\', "/");
    let found = Answer::from(tools.call("grep", &json!({"pattern": "kiwi", "path": "../other"})));
    assert_eq!(found.paths(), [format!("{shown}/c.ts")]);
    let refused = Answer::from(tools.call("read_file", &json!({"path": r"C:\Windows\win.ini"})));
    refused.says(r#""C:/Windows/win.ini" leads outside"#).says(&shown).lacks("\\");
}

#[test]
fn a_file_is_found_by_each_spelling_of_its_path() {
    let project = Project::new(&FILES);
    let path = project.path(r"src\a.ts").display().to_string();
    for path in [
        format!("file:///{}", path.replace('\\', "/")),
        format!("file:///{}", path.replace('\\', "/").replace(':', "%3A")),
        format!(r"\\?\{path}"),
        format!("//?/{}", path.replace('\\', "/")),
        format!("/{}", path.replace('\\', "/")),
        format!("/{}", path.replace('\\', "/").replace(':', "").to_lowercase()),
        format!(r"\\.\{path}"),
        format!(r"{}src\a.ts", &path[..2]),
        path.to_lowercase(),
        path[2..].to_owned(),
        r"SRC\A.TS".to_owned(),
    ] {
        let found = project.grep(json!({"pattern": "kiwi", "path": path}));
        assert_eq!(found.paths(), ["src/a.ts"], "{path}");
    }
    assert_eq!(
        project.grep(json!({"pattern": "kiwi", "path": ["src", "SRC"]})).paths(),
        ["src/a.ts"]
    );
    let glob = project.path(r"SRC\*.ts");
    assert_eq!(
        project.grep(json!({"pattern": "kiwi", "path": "SRC", "glob": glob})).paths(),
        ["src/a.ts"]
    );
}

#[test]
fn an_error_spells_a_path_as_results_do() {
    let project = Project::new(&FILES);
    for (path, words) in [
        (r"src\a.js", r#""src/a.js" does not exist. Did you mean "src/a.ts"?"#),
        (r"src\new.ts", r#""src/new.ts" does not exist"#),
        (r"app\[id]\x", r#""app/[id]/x" does not exist"#),
        (r"src\*.ts", "A path has no wildcards"),
    ] {
        project.read(path).says(words).lacks("\\");
    }
}

#[test]
fn a_glob_with_an_impossible_name_does_not_fail_the_others() {
    let project = Project::new(&FILES);
    let globs = [r"a<b\*.ts", r"src\*.ts"].map(|glob| project.path(glob));
    assert_eq!(project.call("glob", json!({"pattern": globs})).paths(), ["src/a.ts"]);
}

#[test]
fn no_character_of_the_root_is_special_in_a_glob() {
    for name in ["p [x]", "p@(a)"] {
        let project = Project::new(&[(&format!("{name}/a.ts"), ""), (&format!("{name}/b.ts"), "")]);
        let root = project.path(name);
        let deny = vec![root.join("b.*").display().to_string()];
        let tools = Tools::new(Engine::with_config(Config { deny, ..Config::new(&root) }).unwrap());
        let glob = root.join("*.ts").display().to_string();
        for glob in [
            glob.replace('\\', "/"),
            glob.replace("p [", "P [").replace("p@", "P@"),
            format!(r"\\?\{glob}"),
            format!("/{glob}"),
            glob,
        ] {
            assert_eq!(
                tools.call("glob", &json!({"pattern": glob})).text.lines().next(),
                Some("a.ts")
            );
        }
    }
}

#[test]
fn a_glob_may_start_at_the_home_directory() {
    let home = std::env::home_dir().unwrap();
    let root = tempfile::tempdir_in(&home).unwrap();
    std::fs::write(root.path().join("a.ts"), "").unwrap();
    let glob = format!(r"~\{}\*", root.path().file_name().unwrap().display());
    let tools = Tools::new(Engine::new(root.path()).unwrap());
    assert_eq!(tools.call("glob", &json!({"pattern": glob})).text, "a.ts");
}

#[test]
fn names_that_look_like_devices_are_searched() {
    let project = Project::new(&[]);
    let root = project.path("").canonicalize().unwrap();
    std::fs::create_dir(root.join("aux")).unwrap();
    for name in ["aux.c", r"aux\con.h"] {
        std::fs::write(root.join(name), "kiwi").unwrap();
    }
    assert_eq!(project.grep(json!({"pattern": "kiwi"})).paths(), ["aux/con.h", "aux.c"]);
    assert_eq!(project.read("aux.c").text, "1→kiwi");
    let plain = fossick_text::plain_path(&root).display().to_string();
    assert_eq!(project.read(&format!(r"{plain}\aux.c")).text, "1→kiwi");
    project.read(&format!(r"{plain}\aux\CON")).says("does not exist");
}

#[test]
fn a_deny_rule_holds_under_each_reading_or_is_refused() {
    let project =
        Project::new(&[("secret/k", "kiwi"), ("app/[id]/b.ts", "fig"), ("a", "kiwi fig")]);
    let root = project.path("");
    let engine =
        |rule: &str| Engine::with_config(Config { deny: vec![rule.into()], ..Config::new(&root) });
    let secret = project.path("secret").display().to_string().replace('\\', "/");
    for (rule, pattern) in [
        (r"app/\[id\]/**", "fig"),
        (r"app\[id]\**", "fig"),
        (r"app\{x,[[]id[]]}\**", "fig"),
        ("secret.", "kiwi"),
        (&format!("{secret}."), "kiwi"),
        (&format!("{}secret", &secret[..2]), "kiwi"),
        (&format!("/{secret}"), "kiwi"),
        (&format!("//?/{secret}"), "kiwi"),
        (&format!("/{}", secret.replace(':', "")), "kiwi"),
    ] {
        let found = Tools::new(engine(rule).unwrap()).call("grep", &json!({"pattern": pattern}));
        assert_eq!(Answer::from(found).paths(), ["a"], "{rule}");
    }
    assert!(engine("B:secret").is_err_and(|it| it.to_string().contains("needs a full path")));
}

#[test]
fn a_name_that_ends_with_a_dot_or_a_space_is_not_taken_for_another() {
    let project = Project::new(&[("dot", "fig"), ("twin", "fig"), ("d/f", "fig")]);
    let root = project.path("").canonicalize().unwrap();
    std::fs::create_dir(root.join("d.")).unwrap();
    let names = ["dot.", "twin ", "sp ", "d./f"];
    for name in names {
        std::fs::write(root.join(name), "kiwi").unwrap();
    }
    assert_eq!(project.grep(json!({"pattern": "kiwi"})).paths().len(), 4);
    assert_eq!(project.grep(json!({"pattern": "fig"})).paths().len(), 3);

    // Wine 8 opens the right file, but then gives its real path without the dot.
    let keeps_dots = root.join("dot.").canonicalize().unwrap().ends_with("dot.");
    if available_or_noted(must_not_skip() || keeps_dots, "real paths that end with a dot") {
        for name in names {
            assert_eq!(project.read(name).text, "1→kiwi", "{name}");
        }
    }
}

#[test]
fn a_bad_glob_is_quoted_as_given_with_advice_that_works() {
    let project = Project::new(&[("app/[id]/b.ts", ""), ("app/{x/c.ts", "")]);
    let glob = |pattern: &str| project.call("glob", json!({"pattern": pattern}));
    for pattern in ["app/[id/*", r"app/\[id\]/*"] {
        glob(pattern).says(&format!("{pattern:?}")).says("`[[]` or `[{]`");
    }
    assert_eq!(glob("app/[[]id]/*").paths(), ["app/[id]/b.ts"]);
    assert_eq!(glob("app/[{]x/*").paths(), ["app/{x/c.ts"]);
    assert_eq!(glob(r"app\*\b.*,app\*\c.*").paths().len(), 2);
}
