//! A minimal HTTP server that accepts a POST of JSON, and no request that a web page can make.
//!
//! A browser lets a page post JSON to another origin only after a CORS preflight succeeds, and none
//! does. A page can also use DNS rebinding, but the `Host` header then names its own domain.

use httparse::{Request, Status, EMPTY_HEADER};
use judge::excerpt::format_excerpt;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{IpAddr, Shutdown, TcpStream};
use std::time::Duration;

/// The maximum body size, which is far above that of any page's samples.
const MAX_BODY_MEGABYTES: u64 = 8;
/// The maximum size of all headers, which is far above what a browser sends, even with cookies.
const MAX_HEADER_BYTES: u64 = 64 << 10;
const MAX_HEADER_COUNT: usize = 100;
/// Timeout for each socket read. Competitive Companion sends its request without pauses.
const READ_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Rejection {
    status: &'static str,
    pub reason: String,
}

impl Rejection {
    pub fn bad_request(reason: String) -> Rejection {
        Rejection { status: "400 Bad Request", reason: format_excerpt(&reason) }
    }
}

/// Reads a request from `stream`, and returns its body or the reason to reject it.
pub fn read_post_body(stream: &TcpStream) -> io::Result<Result<Vec<u8>, Rejection>> {
    stream.set_read_timeout(Some(READ_TIMEOUT))?;
    let mut reader = BufReader::new(stream).take(MAX_HEADER_BYTES);
    let mut header_bytes = Vec::new();
    let body_length = loop {
        if reader.read_until(b'\n', &mut header_bytes)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut headers = [EMPTY_HEADER; MAX_HEADER_COUNT];
        let mut request = Request::new(&mut headers);
        match request.parse(&header_bytes) {
            Ok(Status::Partial) => {}
            Ok(Status::Complete(_)) => break validate_headers(&request),
            Err(error) => {
                break Err(Rejection::bad_request(format!("the request is not HTTP ({error})")))
            }
        }
    };
    let body_length = match body_length {
        Ok(body_length) => body_length,
        Err(rejection) => return Ok(Err(rejection)),
    };
    let mut body = vec![0; body_length as usize];
    reader.into_inner().read_exact(&mut body)?;
    Ok(Ok(body))
}

/// Returns the body length of `request`, if its method and headers are acceptable.
fn validate_headers(request: &Request) -> Result<u64, Rejection> {
    let get_header = |name: &str| {
        let header = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        header.map_or(String::new(), |header| String::from_utf8_lossy(header.value).to_lowercase())
    };
    let reject = |status, reason: &str| Err(Rejection { status, reason: reason.to_string() });
    if request.method != Some("POST") {
        return reject("405 Method Not Allowed", "the method is not POST");
    }
    if !is_loopback_host(&get_header("host")) {
        return reject("403 Forbidden", "the Host header is not localhost or a loopback address");
    }
    // The origin of an extension has a scheme such as `moz-extension`.
    if get_header("origin").starts_with("http") {
        return reject("403 Forbidden", "the Origin header is that of a web page");
    }
    if get_header("content-type").split(';').next().map(str::trim) != Some("application/json") {
        return reject("415 Unsupported Media Type", "the Content-Type is not application/json");
    }
    match get_header("content-length").parse() {
        Ok(body_length) if body_length <= MAX_BODY_MEGABYTES << 20 => Ok(body_length),
        Ok(_) => {
            reject("413 Content Too Large", &format!("the body is over {MAX_BODY_MEGABYTES} MiB"))
        }
        Err(_) => reject("411 Length Required", "missing or invalid Content-Length header"),
    }
}

/// Returns whether `host`, the lowercase value of a `Host` header, names the loopback interface.
fn is_loopback_host(host: &str) -> bool {
    let name_and_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = name_and_port.map_or(host, |(name, _)| name);
    // An IPv6 address is in brackets.
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

pub fn send_response(mut stream: &TcpStream, rejection: Option<&Rejection>) {
    let status = rejection.map_or("200 OK", |rejection| rejection.status);
    let response = format!("HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(response.as_bytes());
    let _ = stream.shutdown(Shutdown::Write);
}

/// Reads `stream` to its end. Closing it with unread bytes would reset the connection, and the
/// client could lose the response.
pub fn drain_stream(mut stream: &TcpStream) {
    let _ = io::copy(&mut stream, &mut io::sink());
}
