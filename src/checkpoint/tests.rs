use std::fs;
use std::io::{Seek, SeekFrom, Write};
use std::ops::ControlFlow::Continue;
use std::path::{Path, PathBuf};

use super::{Checkpoint, Ledger};
use crate::{Board, Counter, Error, Method, Problem, Question, Remaining, Shard, Square};

fn open(path: &Path, n: u32, method: Method) -> Result<Checkpoint, Error> {
    Counter::new().with_method(method).open_checkpoint(path, &Problem::plain(n, Question::Total)?)
}

fn count(checkpoint: &mut Checkpoint, shard: Shard) -> Result<Option<u128>, Error> {
    let count =
        Counter::new().with_threads(1)?.count_into(checkpoint, shard, None, |_| Continue(()));
    Ok(count?.map(|count| count.total))
}

fn finish(path: &Path, n: u32, method: Method, shard: Shard) -> Result<Option<u128>, Error> {
    count(&mut open(path, n, method)?, shard)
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
fn with_checksums(header: &str, lines: &[&str]) -> String {
    let line = |text: &str, checked: String| {
        format!("{text} {:08x}\n", crc32fast::hash(checked.as_bytes()))
    };
    let lines = lines.iter().map(|text| line(text, format!("{header}{text}")));
    [line(header, header.into())].into_iter().chain(lines).collect()
}

const HEADER: &str =
    "queencount checkpoint 2 n=8 question=total method=backtrack plan=1 units=21 units-per-block=1";

#[test]
fn a_file_cut_at_any_byte_resumes() {
    for method in Method::ALL {
        let saved = Saved::new(method);
        for len in 0..=saved.bytes.len() {
            assert_eq!(saved.resume_from(&saved.bytes[..len]), Ok(()), "{len}");
            if len % 7 == 0 {
                let with_tail = [&saved.bytes[..len], &[0; 100]].concat();
                assert_eq!(saved.resume_from(with_tail), Ok(()), "{len} and NULs");
            }
        }
    }
}

#[test]
fn a_long_header_that_lost_any_of_its_sectors_is_written_again() {
    let mut board = Board::new(64).unwrap();
    for row in 0..64 {
        board = board.with_block(Square::new(row, 63 - row % 2)).unwrap();
    }
    // A row without an open square makes the count short.
    for column in 0..64 {
        board = board.with_block(Square::new(0, column)).unwrap();
    }
    let problem = Problem::new(board, Question::Total).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("q");
    let reopen =
        || Counter::new().open_checkpoint(&path, &problem).map(|_| fs::read(&path).unwrap());
    let header = reopen().unwrap();
    assert_eq!(header.len().div_ceil(512), 3);
    for lost in 1..8 {
        let mut torn = header.clone();
        let sectors = torn.chunks_mut(512).enumerate();
        sectors.filter(|(place, _)| lost >> place & 1 == 1).for_each(|(_, sector)| sector.fill(0));
        fs::write(&path, torn).unwrap();
        assert_eq!(Ledger::read([&path]).unwrap_err(), Error::NoCheckpoint);
        assert_eq!(reopen().unwrap(), header, "sectors {lost:03b}");
    }
}

#[test]
fn files_joined_by_cat_read_as_one_wherever_the_first_was_cut() {
    let saved = Saved::new(Method::Split);
    let marked = format!("\u{feff}{}", saved.text());
    for len in 0..=saved.bytes.len() {
        let second = if len % 2 == 0 { saved.text() } else { &marked };
        let joined = [&saved.bytes[..len], &vec![0; len % 3], second.as_bytes()].concat();
        fs::write(&saved.path, joined).unwrap();
        let ledger = Ledger::read([&saved.path]).unwrap();
        assert_eq!((ledger.total(), ledger.confirmations()), (Some(92), 0), "{len}");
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
    assert!(saved.text().starts_with(&with_checksums(HEADER, &["shard 1/2"])));
    let with_header = |from, to| with_checksums(&HEADER.replace(from, to), &[]).into_bytes();
    let with_lines = |lines| with_checksums(HEADER, lines).into_bytes();
    let huge = format!("0 {} avx2", u128::MAX);
    for (bytes, cause) in [
        (b"my thesis\n".to_vec(), "it is no checkpoint"),
        (vec![0; 5000], "it is no checkpoint"),
        (b"\xff\xfeq\0u\0".to_vec(), "UTF-16"),
        (with_header("checkpoint 2", "checkpoint 3"), "version 3, is newer"),
        (with_header("n=8", "n=9"), "n = 9 by backtrack, not of n = 8"),
        (with_header("n=8", "n=99"), "header, line 1, is damaged"),
        (with_header("backtrack", "split"), "by split, not of n = 8 by backtrack"),
        (with_header("plan=1", "plan=2"), "21 units in blocks of 1, not 4"),
        (with_header("plan=1", "plan=99"), "there is no plan 99"),
        (with_header("block=1", "block=0"), "header, line 1, is damaged"),
        (with_lines(&["21 0 avx2"]), "a block that the plan lacks"),
        (with_lines(&["0 0 avx2", "1 -2 avx2"]), "line 3 is no record"),
        (with_lines(&["shard 2/2"]), "line 2 names no possible shard"),
        (with_lines(&[&huge, &huge.replacen('0', "1", 1)]), "impossibly large"),
        (with_lines(&["3 2 avx2", "3 4 neon"]), "conflict in block 3"),
        (saved.text().replacen("shard", "\0\0\0\0\0", 1).into(), "line 2 is damaged"),
        ([saved.text(), "Run on Monday"].concat().into(), "line 26 is damaged"),
        (with_lines(&["run 7"]), "line 2 describes no run"),
        (b"\x1f\x8b\x08\0".to_vec(), "compressed with gzip"),
        ([&saved.bytes[..], b"\x1f\x8b\x08\0"].concat(), "compressed with gzip"),
        ([saved.bytes.clone(), with_header("n=8", "n=9")].concat(), "line 26 begins a different"),
        (saved.text().replace('\n', " ").into(), "header, line 1, is damaged"),
        (saved.text().replace('\n', "\r").into(), "end in CR alone"),
    ] {
        let error = saved.resume_from(bytes).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_checkpoint_is_locked_while_it_is_open() {
    let saved = Saved::new(Method::Split);
    let open = || open(&saved.path, 8, Method::Split);
    let first = open().unwrap();
    assert_eq!(open().unwrap_err(), Error::Locked(saved.path.clone()));
    drop(first);
    assert_eq!(open().unwrap().ledger().total(), Some(92));
}

#[test]
fn the_lock_leaves_the_checkpoint_free_for_readers_and_goes_with_its_holder() {
    let saved = Saved::new(Method::Split);
    let open = || open(&saved.path, 8, Method::Split);
    let (checkpoint, reader) = (open().unwrap(), fs::File::open(&saved.path).unwrap());
    // Where locks are mandatory, a file can be read only if it could be locked for reading.
    reader.try_lock_shared().unwrap();
    assert_eq!(Ledger::read([&saved.path]).unwrap().total(), Some(92));
    drop(checkpoint);
    assert_eq!(fs::read_dir(saved.path.parent().unwrap()).unwrap().count(), 1);
}

#[test]
fn a_name_too_long_for_a_lock_file_is_locked_all_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("q".repeat(253));
    let _first = open(&path, 8, Method::Split).unwrap();
    assert_eq!(open(&path, 8, Method::Split).unwrap_err(), Error::Locked(path));
}

#[test]
fn a_lock_file_that_cannot_be_used_is_named_and_no_other_lock_stands_in() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join(".q.lock")).unwrap();
    let error = open(&folder.path().join("q"), 8, Method::Split).unwrap_err().to_string();
    assert!(error.contains("cannot lock") && error.contains(".q.lock"), "{error}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_forked_child_does_not_hold_the_lock() {
    use std::io::Read;
    use std::os::unix::process::CommandExt;

    let folder = tempfile::tempdir().unwrap();
    let checkpoint = open(&folder.path().join("q"), 8, Method::Split).unwrap();
    // This handle outlives the file's name, as the file itself outlives a parent that is killed.
    let lock = fs::File::open(folder.path().join(".q.lock")).unwrap();
    assert!(lock.try_lock().is_err());
    let (mut has_forked, mut say_forked) = std::io::pipe().unwrap();
    let (mut may_end, mut let_end) = std::io::pipe().unwrap();
    let mut child = std::process::Command::new("true");
    let wait = move || say_forked.write_all(b".").and_then(|()| may_end.read_exact(&mut [0]));
    // SAFETY: between the fork and the exec, the child only writes and reads a pipe.
    unsafe { child.pre_exec(wait) };
    let child = std::thread::spawn(move || child.status().unwrap());
    has_forked.read_exact(&mut [0]).unwrap();
    drop(checkpoint);
    let is_free = lock.try_lock().is_ok();
    let_end.write_all(b".").unwrap();
    assert!(child.join().unwrap().success() && is_free);
}

/// Two writers of one file, whose locks do not meet, as on two nodes of some file systems.
fn rivals(path: &Path) -> [Checkpoint; 2] {
    let mut first = open(path, 10, Method::Backtrack).unwrap();
    count(&mut first, Shard::new(0, 4).unwrap()).unwrap();
    fs::remove_file(path.with_file_name(".q.lock")).unwrap();
    [first, open(path, 10, Method::Backtrack).unwrap()]
}

#[test]
fn of_two_writers_the_earlier_stops_and_the_records_of_both_are_kept() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("q");
    let [mut first, mut second] = rivals(&path);
    count(&mut second, Shard::new(1, 4).unwrap()).unwrap();
    let error = count(&mut first, Shard::new(2, 4).unwrap()).unwrap_err().to_string();
    assert!(error.contains("another run writes to it too"), "{error}");
    assert_eq!(count(&mut second, Shard::WHOLE), Ok(Some(724)));
    assert_eq!(Ledger::read([&path]).unwrap().total(), Some(724));
}

/// An append on NFS goes to where its node last saw the end of the file.
#[test]
fn lines_that_another_writer_has_written_over_are_mended() {
    for stranger_len in [10, 100, 5000] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("q");
        let [mut first, mut second] = rivals(&path);
        let (old, other) = (fs::read(&path).unwrap(), folder.path().join("other"));
        fs::write(&other, &old).unwrap();
        finish(&other, 10, Method::Backtrack, Shard::new(1, 4).unwrap()).unwrap();
        count(&mut second, Shard::new(2, 4).unwrap()).unwrap();

        let stranger = fs::read(&other).unwrap().split_off(old.len());
        let mut file = fs::File::options().write(true).open(&path).unwrap();
        file.seek(SeekFrom::Start(old.len() as u64)).unwrap();
        file.write_all(&stranger[..stranger_len.min(stranger.len())]).unwrap();
        let outcomes = [first.sync(), second.sync()];
        let ledger = Ledger::read([&path]).unwrap();
        for shard in [0, 2].map(|index| Shard::new(index, 4).unwrap()) {
            assert_eq!(Remaining::of(&ledger, shard, None).count(), 0, "{outcomes:?}");
        }
    }
}

/// Counts half of n = 10 into `v/q`, lets `interfere` at the open file, and counts the other half.
fn count_despite(interfere: impl Fn(&Path)) -> Result<Ledger, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("v/q");
    fs::create_dir(path.parent().unwrap()).unwrap();
    let mut checkpoint = open(&path, 10, Method::Backtrack)?;
    count(&mut checkpoint, Shard::new(0, 2)?)?;
    interfere(&path);
    count(&mut checkpoint, Shard::WHOLE)?;
    let second = open(&path, 10, Method::Backtrack);
    assert_eq!(second.unwrap_err(), Error::Locked(path.clone()));
    Ledger::read([path])
}

#[test]
fn a_file_that_is_deleted_or_replaced_is_written_again() {
    let first_lines = |path: &Path| -> String {
        fs::read_to_string(path).unwrap().split_inclusive('\n').take(6).collect()
    };
    let replace = |path: &Path, text: String| {
        fs::write(path.with_extension("new"), text).unwrap();
        fs::rename(path.with_extension("new"), path).unwrap();
    };
    let interferences: [&dyn Fn(&Path); 7] = [
        &|path| fs::remove_file(path).unwrap(),
        &|path| fs::rename(path, path.with_extension("old")).unwrap(),
        &|path| fs::write(path, "").unwrap(),
        &|path| fs::write(path, first_lines(path)).unwrap(),
        &|path| fs::write(path, first_lines(path) + &"\n".repeat(5000)).unwrap(),
        &|path| replace(path, first_lines(path)),
        &|path| replace(path, fs::read_to_string(path).unwrap()),
    ];
    for (place, interfere) in interferences.into_iter().enumerate() {
        let ledger = count_despite(interfere).unwrap();
        let found = (ledger.total(), ledger.runs().len(), ledger.begun_shards().len());
        assert_eq!(found, (Some(724), 2, 1), "{place}");
        assert!(ledger.by_block().all(|records| records.len() == 1), "{place}");
    }
}

#[test]
fn a_file_that_cannot_be_written_again_is_an_error() {
    let interferences: [&dyn Fn(&Path); 2] =
        [&|path| fs::remove_dir_all(path.parent().unwrap()).unwrap(), &|path| {
            fs::write(path, "my thesis\n").unwrap()
        }];
    for interfere in interferences {
        let error = count_despite(interfere).unwrap_err();
        let is_named = error.to_string().contains("deleted or replaced during the run");
        assert!(is_named && matches!(error, Error::CannotSave { .. }), "{error}");
    }
}

#[test]
fn checkpoints_of_split_stay_under_50_mb_up_to_29() {
    for n in 0..=29 {
        let blocks = queencount_core::Units::block_count(&queencount_core::split::Plan1::new(n));
        // Subtotals average 14 digits at n = 29.
        let line = format!("{blocks} {} avx512/0123456789ab 01234567\n", "9".repeat(14)).len();
        assert!(blocks * (line as u64) < 50_000_000, "n = {n}");
    }
}
