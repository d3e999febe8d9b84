//! Receives one problem from the Competitive Companion browser extension, which parses a judge's
//! page and posts it as JSON to each of its ports.

use super::http::{self, Rejection};
use crate::console::Console;
use crate::runner::interrupt::check_interrupt;
use anyhow::{ensure, Result};
use itertools::Itertools;
use serde::Deserialize;
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// The ports that the extension posts to. An editor may occupy some of them.
pub const PORTS: [u16; 7] = [27121, 1327, 4244, 6174, 10042, 10043, 10045];
/// No page has this many samples, and each is compared with all the others.
const MAX_TESTS: usize = 200;
/// How often the wait checks for Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(40);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub name: String,
    pub url: String,
    /// The time limit in milliseconds.
    pub time_limit: Option<f64>,
    /// The memory limit in megabytes.
    pub memory_limit: Option<f64>,
    pub tests: Vec<Test>,
    pub interactive: Option<bool>,
    pub input: Option<Stream>,
    pub output: Option<Stream>,
    batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Test {
    pub input: String,
    pub output: String,
}

/// Where a solution reads its input or writes its output.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
    /// For the kind `regex`, the pattern that the file's name matches.
    pattern: Option<String>,
}

impl Stream {
    /// Returns `None` for stdin and stdout.
    pub fn file_name(&self) -> Option<&str> {
        match self.kind.as_str() {
            "file" => self.file_name.as_deref(),
            "regex" => self.pattern.as_deref(),
            _ => None,
        }
    }
}

/// The group of problems that one click sends. A contest's page sends several.
#[derive(Deserialize)]
struct Batch {
    size: usize,
}

/// Waits for the first valid problem on any port.
///
/// It listens on every free port because, on Windows and macOS, binding can succeed on a port whose
/// connections go to another process.
pub fn receive_problem(console: &Console) -> Result<Problem> {
    let (sender, receiver) = mpsc::channel();
    let mut bound_ports = Vec::new();
    for port in PORTS {
        let Ok(ipv4_listener) = TcpListener::bind((Ipv4Addr::LOCALHOST, port)) else { continue };
        // Chromium tries `::1` first for `localhost`. Not every machine has IPv6.
        let ipv6_listener = TcpListener::bind((Ipv6Addr::LOCALHOST, port));
        for listener in [ipv4_listener].into_iter().chain(ipv6_listener) {
            let sender = sender.clone();
            thread::spawn(move || accept_connections(&listener, &sender));
        }
        bound_ports.push(port);
    }
    let all_ports = PORTS.iter().join(", ");
    ensure!(!bound_ports.is_empty(), "all of the extension's ports are in use: {all_ports}");
    console.print_stderr(&format!(
        "Waiting for a problem from Competitive Companion, on ports {}. Open the problem's page, \
         and click the extension's button. Ctrl-C stops.",
        bound_ports.iter().join(", ")
    ));

    let mut last_reason = String::new();
    loop {
        check_interrupt()?;
        match receiver.recv_timeout(POLL_INTERVAL) {
            Ok(Ok(problem)) => return Ok(problem),
            // One click causes a request for each port and each problem of a contest.
            Ok(Err(Rejection { reason, .. })) if reason != last_reason => {
                console.print_stderr(&format!("Rejected a request: {reason}. Still waiting."));
                last_reason = reason;
            }
            _ => {}
        }
    }
}

type ProblemSender = mpsc::Sender<Result<Problem, Rejection>>;

/// Serves each connection on its own thread, so that a silent one blocks no other.
fn accept_connections(listener: &TcpListener, sender: &ProblemSender) {
    for stream in listener.incoming().flatten() {
        let sender = sender.clone();
        thread::spawn(move || serve_connection(&stream, &sender));
    }
}

fn serve_connection(stream: &TcpStream, sender: &ProblemSender) {
    // A connection that closes early has made no request.
    let Ok(body) = http::read_post_body(stream) else { return };
    match body.and_then(|body| parse_problem(&body)) {
        // Respond first, because the command exits once it has the problem.
        Ok(problem) => {
            http::send_response(stream, None);
            let _ = sender.send(Ok(problem));
        }
        // Respond last, so that a client's rejections are reported in the order of its requests.
        Err(rejection) => {
            let _ = sender.send(Err(rejection.clone()));
            http::send_response(stream, Some(&rejection));
        }
    }
    http::drain_stream(stream);
}

fn parse_problem(body: &[u8]) -> Result<Problem, Rejection> {
    let problem: Problem = serde_json::from_slice(body)
        .map_err(|error| Rejection::bad_request(format!("the body is not a problem ({error})")))?;
    if let Some(Batch { size: size @ 2.. }) = problem.batch {
        return Err(Rejection::bad_request(format!(
            "expected one problem, found a contest of {size}; open the page of one problem"
        )));
    }
    if problem.tests.len() > MAX_TESTS {
        return Err(Rejection::bad_request(format!("the problem has over {MAX_TESTS} samples")));
    }
    Ok(problem)
}
