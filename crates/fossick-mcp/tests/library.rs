//! What a host that links the library relies on. The protocol and the relay are tested through the
//! binary, in fossick-cli.

use std::io::{self, Cursor, Read};

use fossick::{Engine, Tools};
use fossick_mcp::Server;
use serde_json::{Value, json};

fn server() -> Server {
    Server::new(Tools::new(Engine::new(env!("CARGO_MANIFEST_DIR")).unwrap()))
}

#[tokio::test]
async fn it_serves_the_streams_that_it_is_given_from_a_spawned_task() {
    let client = json!({"name": "test", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let call = json!({"name": "glob", "arguments": {"pattern": "src/lib.rs"}});
    let requests = format!(
        "{}\n{}\n",
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": call}),
    );
    let (responses, output) = io::pipe().unwrap();
    tokio::spawn(server().serve(Cursor::new(requests), output)).await.unwrap().unwrap();

    let responses = io::read_to_string(responses).unwrap();
    let last: Value = serde_json::from_str(responses.lines().last().unwrap()).unwrap();
    assert_eq!(last["result"]["content"][0]["text"], "src/lib.rs");
}

#[tokio::test]
async fn an_input_that_fails_is_logged_and_ends_the_session() {
    struct Broken;
    impl Read for Broken {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::Error::other("the cable is cut"))
        }
    }
    let (sender, log) = std::sync::mpsc::channel();
    let server = server().with_log(move |line| sender.send(line.to_owned()).unwrap());
    server.serve(Broken, io::sink()).await.unwrap();
    assert_eq!(log.try_recv().unwrap(), "the cable is cut");
}

#[cfg(unix)]
#[tokio::test]
async fn dropping_the_future_stops_the_relayed_servers() {
    use std::fs::{self, File};
    use std::time::Duration;

    use tokio::task::spawn_blocking;

    // The relayed server holds a FIFO open for as long as it lives.
    let dir = tempfile::tempdir().unwrap();
    let (fifo, path) = (dir.path().join("fifo"), dir.path().join("servers.json"));
    assert!(std::process::Command::new("mkfifo").arg(&fifo).status().unwrap().success());
    let entry =
        json!({"command": "sh", "args": ["-c", "cat 3>fifo >/dev/null"], "cwd": dir.path()});
    fs::write(&path, json!({"mcpServers": {"mute": entry}}).to_string()).unwrap();
    let file = fossick_mcp::ServersFile::read(&path, dir.path()).unwrap();

    let (input, _requests) = io::pipe().unwrap();
    let serving = tokio::spawn(server().with_servers(file, Duration::MAX).serve(input, io::sink()));
    let fifo = spawn_blocking(|| File::open(fifo)).await.unwrap().unwrap();
    serving.abort();
    assert_eq!(spawn_blocking(|| io::read_to_string(fifo)).await.unwrap().unwrap(), "");
}

#[cfg(unix)]
#[tokio::test(start_paused = true)]
async fn a_server_that_keeps_dying_is_started_again_ever_more_slowly() {
    use std::time::Duration;

    use tokio::time::Instant;

    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("servers.json");
    let servers =
        json!({"dies": {"command": "false"}, "missing": {"command": "./no-such-program"}});
    std::fs::write(&path, json!({"mcpServers": servers}).to_string()).unwrap();
    let file = fossick_mcp::ServersFile::read(&path, dir.path()).unwrap();
    let (sender, mut log) = tokio::sync::mpsc::unbounded_channel();
    // The paused clock jumps to any deadline while the process starts, so this one is short.
    let server = server()
        .with_servers(file, Duration::from_millis(1))
        .with_log(move |line| drop(sender.send(line.to_owned())));

    let (started, mut pauses, mut missing) = (Instant::now(), Vec::new(), 0);
    let eleven_pauses = async {
        while pauses.len() < 11 {
            let line = log.recv().await.unwrap();
            if let Some((_, pause)) = line.split_once("it will be started again after ") {
                pauses.push(pause.to_owned());
            } else if line.starts_with("server missing") {
                missing += 1;
            }
        }
    };
    let (input, _requests) = io::pipe().unwrap();
    server.serve_until(input, io::sink(), eleven_pauses).await.unwrap();
    assert_eq!(pauses.join(" "), "1s 2s 4s 8s 16s 32s 64s 128s 256s 300s 300s");
    // The first ten pauses were kept, and the shutdown did not wait for the last.
    assert!((811..811 + 300).contains(&started.elapsed().as_secs()), "{:?}", started.elapsed());
    assert_eq!(missing, 1);
}
