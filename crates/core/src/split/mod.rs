//! The colour split: the queens on black squares and those on white squares are counted apart,
//! and the counts are multiplied.
//!
//! # The idea
//!
//! Call a square black if its row and its column add up to an even number. A diagonal has squares
//! of one colour only, so a black and a white queen can clash only by sharing a row or a column.
//! Once it is settled which rows R and which columns C go to black, white has the others, and the
//! two colours no longer affect each other:
//!
//! ```text
//! Q(n) = sum over all R and C of  Black(R, C) * White(not R, not C)
//! ```
//!
//! Black(R, C) is the number of ways in which queens on black squares fill exactly R and C without
//! attack. Solutions are multiplied and never visited, and that is why the method is fast.
//!
//! # A worked example
//!
//! On a board of 7, give black the rows {2, 3, 4} and the columns {0, 3, 6}. Black can fill them in
//! two ways, and white can fill the other rows and columns in two ways:
//!
//! ```text
//!    . . . . . . .    . . . . . . .        . W . . . . .    . . . . . W .
//!    . . . . . . .    . . . . . . .        . . . . W . .    . . W . . . .
//!    B . . . . . .    . . . . . . B        . . . . . . .    . . . . . . .
//!    . . . B . . .    . . . B . . .        . . . . . . .    . . . . . . .
//!    . . . . . . B    B . . . . . .        . . . . . . .    . . . . . . .
//!    . . . . . . .    . . . . . . .        . . W . . . .    . . . . W . .
//!    . . . . . . .    . . . . . . .        . . . . . W .    . W . . . . .
//! ```
//!
//! Lay either black picture over either white one, and it is a solution. So this term is 2 * 2 = 4,
//! of the 40 solutions. On a board of 28, each factor is in the hundreds or thousands.
//!
//! # Four sets
//!
//! A black queen's row and column are both even or both odd. So R and C fall into four sets, whose
//! names are used throughout this folder:
//!
//! | Colour | On the even columns | On the odd columns |
//! | --- | --- | --- |
//! | black | the even rows **Re** fill **Ce** | the odd rows **Ro** fill **Co** |
//! | white | the other odd rows fill the other even columns | the other even rows fill the other odd columns |
//!
//! In the example, Re = {2, 4}, Ce = {0, 6}, Ro = {3} and Co = {3}.
//!
//! Fix Ce, Re and Ro. A colour's placements on the even columns are its *seeds*. Extending them over
//! the odd columns in every way gives that colour a *table*, with a count for each Co. The dot
//! product of black's table and white's is the sum of all terms with this Ce, Re and Ro.
//!
//! Blocked squares change none of this, since each colour just avoids its own. A given queen takes
//! away its row and its column, and blocks its diagonals.
//!
//! On a plain board of even size, [`seam`] lets one table serve several terms. The solutions that a half
//! turn leaves unchanged are counted in the same way, on a board that is [folded](fold).
//!
//! # The way of one unit
//!
//! 1. A plan in [`plans`] turns the unit's number into a [`Job`](job::Job), which has one Ce, and
//!    into a run of Re and a run of Ro. It leaves out terms that are images of others under a
//!    symmetry of the board, and gives the rest a weight.
//! 2. [`mod@reference`] sums those terms just as the formula says. Read it first.
//! 3. [`cpu`] sums them far faster, in vector lanes, and `queencount-cuda` takes the same steps on a GPU.

mod cost;
pub mod cover;
pub mod cpu;
pub mod fold;
pub mod job;
pub mod layout;
pub mod plans;
pub mod reference;
pub mod routes;
pub mod seam;
pub mod seeds;
pub mod sets;
pub mod star;

pub use cost::cost;
pub use job::SplitPlan;
pub use plans::plan1::Plan1;
pub use plans::plan2::Plan2;
pub use plans::plan3::Plan3;
pub use plans::plan4::Plan4;
pub use plans::plan6::Plan6;
