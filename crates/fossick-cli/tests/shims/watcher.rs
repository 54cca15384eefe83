//! `fossick index --watch`: commands ask it, and give the same answers whatever becomes of it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::thread;

use fastrand::Rng;
use rustix::process::{Pid, Signal, kill_process};

use crate::project::{Outcome, Project, run};

/// Commands of each dialect, by the program that runs them.
const COMMANDS: [&[&str]; 9] = [
    &["rg", "-n", "kiwi"],
    &["rg", "--hidden", "-i", "-l", "KIWI", "src", "a.rs"],
    &["rg", "-uuu", "--sortr=path", "-c", "plum"],
    &["rg", "-L", "fig"],
    &["rg", "-tnosuch", "damson"],
    &["rg", "-g*.none", "damson"],
    &["grep", "-rn", "kiwi", "."],
    &["grep", "-rIw", "--include=*.rs", "fig"],
    &["fossick", "grep", "-C1", "kiwi"],
];

/// A running watcher, which is killed when this is dropped.
struct Watcher {
    process: Child,
    socket: PathBuf,
}

impl Watcher {
    /// `None` if the temporary directory's file system cannot be indexed.
    fn start(project: &Project) -> Option<Self> {
        let mut command = project.fossick();
        let mut process =
            command.args(["index", "--watch"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        if line.is_empty() {
            process.wait().unwrap();
            assert!(std::env::var_os("CI").is_none(), "the watcher did not start");
            eprintln!("skipped: the temporary directory cannot be watched");
            return None;
        }
        assert!(line.ends_with("Watching it.\n"), "{line}");
        let store =
            project.path("home/.cache/fossick").read_dir().unwrap().next().unwrap().unwrap();
        Some(Self { process, socket: store.path().join("watcher") })
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.process.kill();
        self.process.wait().unwrap();
    }
}

fn command(project: &Project, words: &[&str]) -> Command {
    let mut command =
        if words[0] == "fossick" { project.fossick() } else { project.shim(words[0]) };
    command.args(&words[1..]);
    command
}

/// The outcome with no index at all.
fn alone(project: &Project, words: &[&str]) -> Outcome {
    run(command(project, words).env("XDG_CACHE_HOME", project.path("no-cache")))
}

fn assert_all_as_alone(project: &Project) {
    for words in COMMANDS {
        assert_eq!(run(&mut command(project, words)), alone(project, words), "{words:?}");
    }
}

/// Takes the watcher's place for one command, and replies with what `alter` makes of its answer.
fn through_relay(
    project: &Project,
    watcher: &Watcher,
    words: &[&str],
    alter: impl FnOnce(Vec<u8>) -> Vec<u8> + Send,
) -> Outcome {
    // A stopped watcher does not make its socket again.
    let moved = project.path("socket");
    watcher.signal(Signal::STOP);
    fs::rename(&watcher.socket, &moved).unwrap();
    let relay = UnixListener::bind(&watcher.socket).unwrap();
    watcher.signal(Signal::CONT);
    let outcome = thread::scope(|scope| {
        scope.spawn(|| {
            let (mut client, _) = relay.accept().unwrap();
            let (mut question, mut answer) = (Vec::new(), Vec::new());
            client.read_to_end(&mut question).unwrap();
            let mut server = UnixStream::connect(&moved).unwrap();
            server.write_all(&question).unwrap();
            server.shutdown(std::net::Shutdown::Write).unwrap();
            server.read_to_end(&mut answer).unwrap();
            let _ = client.write_all(&alter(answer));
        });
        run(&mut command(project, words))
    });
    fs::rename(&moved, &watcher.socket).unwrap();
    outcome
}

#[test]
fn the_watcher_gives_the_names_of_the_files_that_may_match_and_no_text() {
    let project = Project::empty();
    project.write("orchard.txt", "damson and greengage\n");
    project.write("meadow.txt", "clover\n");
    let Some(watcher) = Watcher::start(&project) else { return };
    for words in [&["rg", "damson"][..], &["grep", "-r", "damson"], &["fossick", "grep", "damson"]]
    {
        let seen = Mutex::new(String::new());
        let outcome = through_relay(&project, &watcher, words, |answer| {
            *seen.lock().unwrap() = answer.escape_ascii().to_string();
            answer
        });
        assert_eq!(outcome.stdout, "orchard.txt:damson and greengage\n");
        let seen = seen.into_inner().unwrap();
        assert!(
            seen.contains("orchard") && !seen.contains("meadow") && !seen.contains("greengage"),
            "{seen}"
        );
    }
}

#[test]
fn an_answer_has_every_change_that_finished_before_the_command() {
    let project = Project::awkward();
    let Some(_watcher) = Watcher::start(&project) else { return };
    let tree = project.path("tree");
    let changes: [&dyn Fn(); 8] = [
        &|| {},
        &|| project.write("empty.txt", "kiwi fig plum\n"),
        &|| project.write("src/new/more/c.rs", "kiwi fig\n"),
        &|| fs::rename(tree.join("src/new"), tree.join("moved")).unwrap(),
        &|| project.write(".gitignore", "moved\n"),
        &|| project.write("../home/.config/git/ignore", "*.txt\n"),
        &|| fs::remove_file(tree.join("src/broken")).unwrap(),
        &|| fs::remove_dir_all(tree.join(".git")).unwrap(),
    ];
    for change in changes {
        change();
        assert_all_as_alone(&project);
    }
}

#[test]
fn a_path_that_leads_elsewhere_for_the_watcher_is_searched_alone() {
    let project = Project::empty();
    for path in ["top", "a/one", "b/two"] {
        project.write(path, "damson\n");
    }
    let Some(_watcher) = Watcher::start(&project) else { return };
    let mut rg = command(&project, &["rg", "-l", "damson", "../b", "/proc/self/cwd"]);
    assert_eq!(
        run(rg.current_dir(project.path("tree/a"))).stdout,
        "../b/two\n/proc/self/cwd/one\n"
    );
}

#[test]
fn a_reply_that_is_cut_or_damaged_is_not_believed() {
    let project = Project::awkward();
    let Some(watcher) = Watcher::start(&project) else { return };
    let (words, mut random) = (COMMANDS[0], Rng::with_seed(1));
    let expected = alone(&project, words);
    for round in 0..20 {
        let outcome = through_relay(&project, &watcher, words, |mut answer| {
            let at = random.usize(..answer.len());
            if round % 2 == 0 {
                answer.truncate(at)
            } else {
                answer[at] ^= 1
            }
            answer
        });
        assert_eq!(outcome, expected);
    }
}

#[test]
fn commands_go_on_alone_past_a_stopped_or_dead_watcher() {
    let project = Project::awkward();
    let Some(watcher) = Watcher::start(&project) else { return };
    watcher.signal(Signal::STOP);
    project.write("empty.txt", "kiwi\n");
    assert_all_as_alone(&project);
    drop(watcher);
    assert_all_as_alone(&project);
    let _next = Watcher::start(&project).unwrap();
    assert_all_as_alone(&project);
}

#[test]
fn garbage_and_silent_clients_do_the_watcher_no_harm() {
    let project = Project::awkward();
    let Some(mut watcher) = Watcher::start(&project) else { return };
    let mut random = Rng::with_seed(2);
    let _silent: Vec<_> = (0..8).map(|_| UnixStream::connect(&watcher.socket).unwrap()).collect();
    for length in [0, 1, 8, 9, 100, 100_000, 5 << 20] {
        let (mut socket, mut garbage) =
            (UnixStream::connect(&watcher.socket).unwrap(), vec![0; length]);
        random.fill(&mut garbage);
        let _ =
            socket.write_all(&garbage).and_then(|()| socket.shutdown(std::net::Shutdown::Write));
        assert!(!matches!(socket.read(&mut [0]), Ok(1)));
    }
    assert_eq!(watcher.process.try_wait().unwrap(), None);
    through_relay(&project, &watcher, COMMANDS[0], |answer| {
        assert!(!answer.is_empty());
        answer
    });
}

#[test]
fn one_watcher_serves_an_index_until_that_is_removed() {
    let project = Project::awkward();
    let Some(mut watcher) = Watcher::start(&project) else { return };
    let second = run(project.fossick().args(["index", "--watch"]));
    assert!(second.status == 2 && second.stderr.contains("another process watches"), "{second:?}");
    assert!(watcher.socket.exists());
    assert_eq!(run(project.fossick().args(["index", "--remove"])).status, 0);
    assert_eq!(watcher.process.wait().unwrap().code(), Some(2));
}
