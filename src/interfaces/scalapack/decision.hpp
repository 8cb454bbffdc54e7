// Whether Gabbro takes a call, which all the ranks of its context decide together.
#pragma once

#include <interfaces/drop_in/routine.hpp>

#include "operand.hpp"
#include "workers.hpp"

namespace gabbro::drop_in {

/// ScaLAPACK's routines compare their arguments between the ranks, and so all ranks meet in each call. Those
/// of the PBLAS do not, and a small one is passed on without a message.
enum class Family { Scalapack, Pblas };

struct Request {
  Family family;
  Index size;
  std::vector<Operand> operands;  ///< The first has the context.
  std::vector<double> options{};  ///< the other arguments that must be the same on all ranks
};

/// Where a call runs that Gabbro has taken.
struct Taken {
  mpi::BlacsPlace place;
  mpi::Grid grid;
  const Workers& workers;
};

/// Gabbro takes a call if it is large enough, is the same on all ranks, and `is_sound` on each of them. That
/// is asked only of valid operands. ScaLAPACK gets any other, and says itself what is wrong with it.
std::optional<Taken> decide(Routine& routine, const Request& request,
                            const std::function<bool(const mpi::BlacsPlace&)>& is_sound);

/// While this exists, the calls that ScaLAPACK makes itself are passed on at once.
class PassingOn {
 public:
  PassingOn();
  ~PassingOn();
  PassingOn(const PassingOn&) = delete;
  PassingOn& operator=(const PassingOn&) = delete;
};

}  // namespace gabbro::drop_in
