//! Draws placements that may be no solutions, with their conflicts marked.

use super::diagram::{self, ASCII, UNICODE};
use super::sheet::{self, MAX_SHEET_BOARDS, Picture};
use super::{MAX_GRID_N, to_text};
use crate::{Error, Placement, Square};

impl Placement {
    /// The board with its labels, and with `!` after each queen that is in a conflict. With `ascii`
    /// it is drawn with `Q` and `.`, and otherwise with `♛` and `·`.
    ///
    /// ```
    /// let placement = queencount_board::Placement::from_columns(&[0, 2, 0])?;
    /// assert_eq!(placement.to_diagram(true)?, "  0 1 2\n0 Q!. .\n1 . . Q\n2 Q!. .\n");
    /// # Ok::<(), queencount_board::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::TooLarge`] above [`MAX_GRID_N`].
    pub fn to_diagram(&self, ascii: bool) -> Result<String, Error> {
        let Picture { n, base, queens, conflicts, .. } = self.picture()?;
        let attacked = in_reading_order(conflicts.iter().flat_map(|it| it.queens).collect());
        let (queens, marks) = (in_reading_order(queens), if ascii { ASCII } else { UNICODE });
        Ok(to_text(|out| diagram::draw(n, queens.into_iter(), &[], &attacked, marks, base, out)))
    }

    /// One SVG sheet of `placements`, with a red line between each two queens that are in a
    /// conflict.
    ///
    /// # Errors
    /// [`Error::TooLarge`] above [`MAX_GRID_N`], and [`Error::Unsupported`] for more than
    /// [`MAX_SHEET_BOARDS`] placements.
    pub fn to_sheet(placements: &[Self]) -> Result<String, Error> {
        if placements.len() > MAX_SHEET_BOARDS {
            return Err(Error::Unsupported(format!("a sheet holds {MAX_SHEET_BOARDS} boards")));
        }
        let picture = |(number, placement): (usize, &Self)| {
            let verdict = if placement.is_solution() { "valid" } else { "invalid" };
            Ok(Picture { caption: format!("{number}: {verdict}"), ..placement.picture()? })
        };
        let pictures = (1..).zip(placements).map(picture).collect::<Result<Vec<_>, Error>>()?;
        Ok(to_text(|out| sheet::draw("Placements of queens", &[], &pictures, out)))
    }

    fn picture(&self) -> Result<Picture, Error> {
        let n = self.size();
        if n > MAX_GRID_N {
            return Err(Error::TooLarge { n, largest: MAX_GRID_N });
        }
        let picture = Picture::new(n, self.numbering().first(), self.queens().into());
        Ok(Picture { conflicts: self.conflicts().collect(), ..picture })
    }
}

fn in_reading_order(mut squares: Vec<Square>) -> Vec<Square> {
    squares.sort_unstable();
    squares.dedup();
    squares
}
