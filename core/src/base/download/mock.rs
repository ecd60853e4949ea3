//! A small HTTP server for tests.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use sha2::{Digest, Sha256};
use url::Url;

pub(crate) struct Mock {
    pub url: Url,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Debug, Clone)]
pub(crate) struct Request {
    /// With the query.
    pub path: String,
    pub offset: usize,
    pub authorization: Option<String>,
}

pub(crate) struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    sent: usize,
    hangs: bool,
}

impl Mock {
    pub(crate) fn start(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::on_port(0, answer)
    }

    pub(crate) fn on_port(port: u16, answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind(("127.0.0.1", port)).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap()).parse().unwrap();
        let requests = Arc::new(Mutex::new(Vec::new()));
        let (seen, answer) = (requests.clone(), Arc::new(answer));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (seen, answer) = (seen.clone(), answer.clone());
                thread::spawn(move || {
                    let request = Request::read(&stream)?;
                    seen.lock().unwrap().push(request.clone());
                    answer(&request).send(stream).ok()
                });
            }
        });
        Self { url, requests }
    }

    pub(crate) fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

impl Request {
    fn read(stream: &TcpStream) -> Option<Self> {
        let mut reader = BufReader::new(stream);
        let lines = (&mut reader).lines().map_while(Result::ok);
        let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let after = |start: &str| lines.iter().find_map(|line| line.strip_prefix(start));
        let length = after("content-length: ").map_or(0, |length| length.parse().unwrap());
        std::io::Read::read_exact(&mut reader, &mut vec![0; length]).ok()?;
        Some(Self {
            path: after("GET ").or(after("POST "))?.split(' ').next()?.to_owned(),
            offset: after("range: bytes=").map_or(0, |range| range.trim_end_matches('-').parse().unwrap()),
            authorization: after("authorization: ").map(str::to_owned),
        })
    }
}

impl Reply {
    pub(crate) fn new(status: u16, body: impl Into<Vec<u8>>) -> Self {
        let body = body.into();
        Self { status, headers: String::new(), sent: body.len(), body, hangs: false }
    }

    /// The part of `content` that was asked for.
    pub(crate) fn file(request: &Request, content: &[u8]) -> Self {
        Self::new(if request.offset > 0 { 206 } else { 200 }, &content[request.offset..])
    }

    pub(crate) fn header(self, name: &str, value: &str) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    pub(crate) fn break_after(self, bytes: usize) -> Self {
        Self { sent: bytes.min(self.body.len()), ..self }
    }

    pub(crate) fn hang_after(self, bytes: usize) -> Self {
        Self { hangs: true, ..self.break_after(bytes) }
    }

    fn send(self, mut stream: TcpStream) -> std::io::Result<()> {
        let Self { status, headers, body, sent, hangs } = self;
        write!(stream, "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n", body.len())?;
        stream.write_all(&body[..sent])?;
        if hangs {
            std::io::copy(&mut stream, &mut std::io::sink())?;
        }
        Ok(())
    }
}

pub(crate) fn sha256(content: &[u8]) -> String {
    hex::encode(Sha256::digest(content))
}

/// Waits for something that another thread or process does.
pub(crate) async fn until(condition: impl Fn() -> bool) {
    let wait = async {
        while !condition() {
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(60), wait).await.unwrap();
}
