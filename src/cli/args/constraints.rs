//! The options that put queens and blocked squares on the board.

use std::path::PathBuf;

use clap::Args;
use queencount::{Board, Error, MAX_BOARD_N, Numbering, Square};

use crate::cli::args::{sizes, text};
use crate::cli::failure::Failure;

/// This is hundreds of times as much as the grid of the largest board needs.
const LARGEST_FILE_MIB: u64 = 4;

#[derive(Args)]
pub(crate) struct Constraints {
    /// Put a queen on this square, such as 3,1 or d4; give the option once for each queen
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, value_parser = parse_square)]
    queen: Vec<Named>,
    /// Keep queens off this square, such as 3,1 or d4; give the option once for each square
    #[arg(long, value_name = "ROW,COL", allow_hyphen_values = true, value_parser = parse_square)]
    block: Vec<Named>,
    /// Read the board and its size from a file: a grid with Q for a queen, x for a blocked square
    /// and . for an open one, a .param file from CSPLib, or the facts of an ASP solver
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// Count rows and columns from 1 instead of 0, in the input and in the output
    #[arg(long)]
    one_based: bool,
}

/// A square as the user has named it.
#[derive(Clone)]
struct Named {
    text: String,
    row: u32,
    column: u32,
    /// A square of chess counts from 1, whatever the options say.
    is_chess: bool,
}

fn parse_square(text: &str) -> Result<Named, &'static str> {
    let number = |text: &str| text.trim().parse::<i128>().ok();
    let pair = text.trim().trim_matches(['(', ')', '[', ']']).split_once(',');
    let pair = pair.and_then(|(row, column)| number(row).zip(number(column)));
    let chess = || {
        let (file, rank) = text.trim().split_at_checked(1)?;
        let file = u32::from_str_radix(file, 36).ok()?.checked_sub(10)? + 1;
        Some((number(rank)?, file.into()))
    };
    let (row, column) = pair
        .or_else(chess)
        .ok_or("expected a row and a column, such as 3,1, or a square of chess, such as d4")?;
    let on_board = |it: i128| it.try_into().ok().filter(|&it| it > 0 || pair.is_some());
    let (row, column) =
        on_board(row).zip(on_board(column)).ok_or("that square is off the board")?;
    Ok(Named { text: text.trim().into(), row, column, is_chess: pair.is_none() })
}

pub(crate) fn numbering(one_based: bool) -> Numbering {
    if one_based { Numbering::OneBased } else { Numbering::ZeroBased }
}

impl Constraints {
    pub(crate) fn are_given(&self) -> bool {
        !self.queen.is_empty() || !self.block.is_empty() || self.board.is_some()
    }

    pub(crate) fn numbering(&self) -> Numbering {
        numbering(self.one_based)
    }

    /// The number of the first row and column.
    pub(crate) fn base(&self) -> u32 {
        self.one_based.into()
    }

    /// Fails if `option` is used together with constraints.
    pub(crate) fn refuse(&self, is_used: bool, option: &str, why: &str) -> Result<(), Failure> {
        if is_used && self.are_given() {
            let cause = format!("{option} does not go with --queen, --block or --board: {why}");
            return Err(Failure::Input(cause));
        }
        Ok(())
    }

    pub(crate) fn refuse_unique(&self, unique: bool) -> Result<(), Failure> {
        self.refuse(unique, "--unique", "they break the symmetries that it counts by")
    }

    /// The board for the size that the user wrote, if any.
    pub(crate) fn board(&self, size: Option<&str>) -> Result<Board, Failure> {
        let n = size.map(|size| sizes::parse_size_up_to(size, MAX_BOARD_N));
        self.board_of(n.transpose().map_err(Failure::Input)?, self.read_file()?.as_ref())
    }

    /// The board in the file of `--board`.
    pub(crate) fn read_file(&self) -> Result<Option<Board>, Failure> {
        let Some(path) = &self.board else { return Ok(None) };
        let board = text::read(path, LARGEST_FILE_MIB)?.parse();
        board.map(Some).map_err(|error| blame(&text::name(path), &error, self.numbering()))
    }

    /// Adds the squares of the options to the board from the file, or else to a plain one.
    pub(crate) fn board_of(&self, n: Option<u32>, file: Option<&Board>) -> Result<Board, Failure> {
        let mut board = match (n, file) {
            (Some(n), Some(file)) if n != file.size() => {
                let cause = format!("the size is {n}, but --board has size {}", file.size());
                return Err(Failure::Input(cause));
            }
            (_, Some(file)) => file.clone(),
            (Some(n), None) => Board::new(n)?,
            (None, None) => return Err(Failure::Input("give a size or --board".into())),
        };
        type Add = fn(Board, Square) -> Result<Board, Error>;
        let blocks = self.block.iter().map(|at| ("--block", at, Board::with_block as Add));
        let queens = self.queen.iter().map(|at| ("--queen", at, Board::with_queen as Add));
        for (option, &Named { ref text, row, column, is_chess }, add) in blocks.chain(queens) {
            let option = format!("{option} {text}");
            let (base, numbering) =
                if is_chess { (1, Numbering::Chess) } else { (self.base(), self.numbering()) };
            if row.min(column) < base {
                let cause = format!("{option}: that square is off a board that is --one-based");
                return Err(Failure::Input(cause));
            }
            let square = Square::new(row - base, column - base);
            board = add(board, square).map_err(|error| blame(&option, &error, numbering))?;
        }
        Ok(board)
    }
}

fn blame(source: &str, error: &Error, numbering: Numbering) -> Failure {
    Failure::Input(format!("{source}: {}", error.describe(numbering)))
}
