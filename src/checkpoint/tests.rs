use std::fs;
use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};

use super::{Checkpoint, Ledger};
use crate::{Counter, Error, Method, Shard};

fn finish(path: &Path, n: u32, method: Method, shard: Shard) -> Result<Option<u128>, Error> {
    let mut checkpoint = Checkpoint::open(path, n, method)?;
    let count = Counter::new().with_threads(1)?.resume(&mut checkpoint, shard, |_| Continue(()))?;
    Ok(count.map(|count| count.total))
}

/// A whole count of n = 8, with a shard line.
struct Saved {
    _folder: tempfile::TempDir,
    path: PathBuf,
    method: Method,
    bytes: Vec<u8>,
}

impl Saved {
    fn new(method: Method) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("q8.ckpt");
        assert_eq!(finish(&path, 8, method, Shard::new(1, 2).unwrap()), Ok(None));
        assert_eq!(finish(&path, 8, method, Shard::WHOLE), Ok(Some(92)));
        Self { bytes: fs::read(&path).unwrap(), _folder: folder, path, method }
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap()
    }

    /// Resumes from `bytes`. Either the total is right and the file is whole afterwards, or the
    /// file is as it was, and the error's message is returned.
    fn resume_from(&self, bytes: impl AsRef<[u8]>) -> Result<(), String> {
        fs::write(&self.path, &bytes).unwrap();
        match finish(&self.path, 8, self.method, Shard::WHOLE) {
            Ok(total) => {
                assert_eq!([total, Ledger::read([&self.path]).unwrap().total()], [Some(92); 2]);
                Ok(())
            }
            Err(error) => {
                assert_eq!(fs::read(&self.path).unwrap(), bytes.as_ref());
                Err(error.to_string())
            }
        }
    }
}

/// A file with this header and these lines, and right checksums as docs/checkpoints.md has them.
fn sealed(header: &str, lines: &[&str]) -> String {
    let line = |text: &str, checked: String| {
        format!("{text} {:08x}\n", crc32fast::hash(checked.as_bytes()))
    };
    let lines = lines.iter().map(|text| line(text, format!("{header}{text}")));
    [line(header, header.into())].into_iter().chain(lines).collect()
}

const HEADER: &str =
    "queencount checkpoint 1 n=8 method=backtrack plan=1 units=21 units-per-block=1";

#[test]
fn a_file_cut_at_any_byte_resumes_unless_its_header_is_cut() {
    for method in Method::ALL {
        let saved = Saved::new(method);
        let header = saved.text().find('\n').unwrap();
        for len in 0..=saved.bytes.len() {
            let is_usable = len == 0 || len >= header;
            assert_eq!(saved.resume_from(&saved.bytes[..len]).is_ok(), is_usable, "{len}");
            if len % 7 == 0 {
                let with_tail = [&saved.bytes[..len], &[0; 100]].concat();
                assert_eq!(saved.resume_from(with_tail).is_ok(), is_usable, "{len} and NULs");
            }
        }
    }
}

#[test]
fn a_flipped_bit_gives_the_right_total_or_an_error() {
    let saved = Saved::new(Method::Split);
    let (mut flips, mut refused) = (0, 0);
    for place in 0..saved.bytes.len() {
        for bit in 0..8 {
            let mut bytes = saved.bytes.clone();
            bytes[place] ^= 1 << bit;
            refused += usize::from(saved.resume_from(bytes).is_err());
            flips += 1;
        }
    }
    // The others change the case of a checksum's letter, or tear the last line.
    assert!(refused > flips * 9 / 10, "{refused} of {flips}");
}

#[test]
fn a_trip_through_windows_or_an_editor_changes_nothing() {
    let saved = Saved::new(Method::Backtrack);
    let windows = format!("\u{feff}{}", saved.text().replace('\n', "\r\n"));
    for text in [&windows, windows.trim_end(), &format!("{}\n\n", saved.text())] {
        fs::write(&saved.path, text).unwrap();
        assert_eq!(Ledger::read([&saved.path]).unwrap().total(), Some(92));
    }
    for len in 150..windows.len() {
        assert_eq!(saved.resume_from(&windows.as_bytes()[..len]), Ok(()), "{len}");
    }
}

#[test]
fn what_cannot_be_used_is_named_and_left_alone() {
    let saved = Saved::new(Method::Backtrack);
    assert!(saved.text().starts_with(&sealed(HEADER, &["shard 1/2"])));
    let with_header = |from, to| sealed(&HEADER.replace(from, to), &[]).into_bytes();
    let with_lines = |lines| sealed(HEADER, lines).into_bytes();
    let huge = format!("0 {} avx2", u128::MAX);
    for (bytes, cause) in [
        (b"my thesis\n".to_vec(), "it is no checkpoint"),
        (vec![0; 5000], "it is no checkpoint"),
        (b"\xff\xfeq\0u\0".to_vec(), "UTF-16"),
        (with_header("checkpoint 1", "checkpoint 3"), "version 3, is newer"),
        (with_header("n=8", "n=9"), "n = 9 by backtrack, not of n = 8"),
        (with_header("n=8", "n=99"), "header, line 1, is damaged"),
        (with_header("backtrack", "split"), "by split, not of n = 8 by backtrack"),
        (with_header("plan=1", "plan=2"), "21 units in blocks of 1, not 4"),
        (with_header("plan=1", "plan=3"), "there is no plan 3"),
        (with_header("block=1", "block=0"), "header, line 1, is damaged"),
        (with_lines(&["21 0 avx2"]), "line 2 has a block that the plan lacks"),
        (with_lines(&["0 0 avx2", "1 -2 avx2"]), "line 3 is no record"),
        (with_lines(&["shard 2/2"]), "line 2 names no possible shard"),
        (with_lines(&[&huge, &huge.replacen('0', "1", 1)]), "impossibly large"),
        (with_lines(&["3 2 avx2", "3 4 neon"]), "conflict in block 3"),
        (saved.text().replacen("shard", "\0\0\0\0\0", 1).into(), "line 2 is damaged"),
        ([saved.text(), "Run on Monday"].concat().into(), "line 24 is damaged"),
    ] {
        let error = saved.resume_from(bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_checkpoint_is_locked_while_it_is_open() {
    let saved = Saved::new(Method::Split);
    let open = || Checkpoint::open(&saved.path, 8, Method::Split);
    let first = open().unwrap();
    assert_eq!(open().unwrap_err(), Error::Locked(saved.path.clone()));
    drop(first);
    assert_eq!(open().unwrap().ledger().total(), Some(92));
}

#[test]
fn checkpoints_of_split_stay_under_50_mb_up_to_29() {
    for n in 0..=29 {
        let blocks = crate::plan::Plan::blocks(&crate::split::Plan1::new(n));
        // Subtotals average 14 digits at n = 29.
        let longest_line = format!("{blocks} {} portable 01234567\r\n", "9".repeat(16)).len();
        assert!(blocks * (longest_line as u64) < 50_000_000, "n = {n}");
    }
}
