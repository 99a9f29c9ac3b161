// Random mixes of the accumulating calls, compared with serial models.
#include <deque>
#include <random>
#include <thread>

#include "tests/mpi/windows.hpp"

namespace {

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(int limit) { return static_cast<int>(engine_() % limit); }
  // Mostly short, and now and then up to `limit`.
  int length(int limit) { return 1 + below(below(8) == 0 ? limit : std::min(limit, 1 + below(8))); }

 private:
  std::mt19937 engine_;
};

// Where `count` elements lie in an array, and a datatype that says so.
struct Shape {
  Shape(Dice& dice, int elements, MPI_Datatype element) : type(element), count(elements) {
    const int style = dice.below(3);
    for (int i = 0, place = 0; i < elements; ++i) {
      places.push_back(place);
      place += style == 0 ? 1 : style == 1 ? 2 : 1 + dice.below(2);
    }
    if (style == 0) return;
    if (dice.below(2) == 0) std::reverse(places.begin(), places.end());
    MPI_Type_create_indexed_block(elements, 1, places.data(), element, &type);
    MPI_Type_commit(&type);
    count = 1;
    is_derived_ = true;
  }
  Shape(const Shape&) = delete;
  Shape& operator=(const Shape&) = delete;
  ~Shape() {
    if (is_derived_) MPI_Type_free(&type);
  }

  std::vector<int> places;  // All below twice their number.
  MPI_Datatype type;
  int count;

 private:
  bool is_derived_ = false;
};

// Its padding makes it the hardest predefined type.
struct Located {
  bool operator==(const Located&) const = default;
  double value;
  int index;
};

template <class T>
struct Operation {
  MPI_Op op;
  T (*model)(T old, T operand);
};

template <class T>
std::vector<Operation<T>> operations_on() {
  std::vector<Operation<T>> all = {{MPI_REPLACE, [](T, T b) { return b; }},
                                   {MPI_NO_OP, [](T a, T) { return a; }}};
  if constexpr (std::is_arithmetic_v<T>) {
    all.push_back({MPI_SUM, [](T a, T b) { return static_cast<T>(a + b); }});
    all.push_back({MPI_MIN, [](T a, T b) { return std::min(a, b); }});
    all.push_back({MPI_MAX, [](T a, T b) { return std::max(a, b); }});
  } else {
    all.push_back({MPI_MAXLOC, [](T a, T b) {
                     return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
                   }});
  }
  if constexpr (std::is_integral_v<T>) {
    all.push_back({MPI_PROD, [](T a, T b) { return static_cast<T>(a * b); }});
    all.push_back({MPI_BXOR, [](T a, T b) { return static_cast<T>(a ^ b); }});
    all.push_back({MPI_LAND, [](T a, T b) { return static_cast<T>(a && b); }});
  }
  return all;
}

// One origin's calls on its own slice of every rank, with no flush between them. Since accumulates
// are ordered, each must fetch what the model holds when the call is made.
template <class T>
class OrderedMix {
 public:
  static constexpr int slice = 16000;

  OrderedMix(TestWindow<T>& window, MPI_Datatype element, const Ranks& ranks, unsigned seed)
      : window_(window),
        element_(element),
        first_(ranks.rank * slice),
        dice_(seed * 100 + ranks.rank),
        models_(ranks.size, std::vector<T>(slice)) {}

  void run() {
    OK(MPI_Win_lock_all(0, window_.win));
    for (int step = 0; step < 120; ++step) call(dice_.below(static_cast<int>(models_.size())));
    OK(MPI_Waitall(static_cast<int>(requests_.size()), requests_.data(), MPI_STATUSES_IGNORE));
    OK(MPI_Win_flush_all(window_.win));
    for (int target = 0; target < std::ssize(models_); ++target) {
      Call& whole = calls_.emplace_back(Call{{}, std::vector<T>(slice), models_[target]});
      OK(MPI_Get(whole.fetched.data(), slice, element_, target, window_.at(target, first_), slice,
                 element_, window_.win));
    }
    OK(MPI_Win_unlock_all(window_.win));
    const auto is_right = [](const Call& made) { return made.fetched == made.expected; };
    REQUIRE(std::ranges::find_if_not(calls_, is_right) - calls_.begin() == std::ssize(calls_));
  }

 private:
  enum class Form : std::uint8_t { plain, request, fetch, fetch_request, one, swap };
  struct Call {
    std::vector<T> operands;
    std::vector<T> fetched;
    std::vector<T> expected;
  };

  T random_value() {
    if constexpr (std::is_arithmetic_v<T>) {
      return static_cast<T>(dice_.below(7));
    } else {
      return {static_cast<double>(dice_.below(7)), dice_.below(7)};
    }
  }

  void call(int target) {
    const auto form = static_cast<Form>(dice_.below(std::is_integral_v<T> ? 6 : 5));
    Operation<T> operation = operations_[dice_.below(static_cast<int>(operations_.size()))];
    if (form == Form::swap || (form < Form::fetch && operation.op == MPI_NO_OP)) {
      operation = operations_.front();
    }
    const int count = form >= Form::one ? 1 : dice_.length(slice / 2 - 8);
    const int start = dice_.below(16);  // Few places, so that calls meet often.
    const Shape in(dice_, count, element_);
    const Shape out(dice_, count, element_);
    const Shape there(dice_, count, element_);
    const std::vector<T> zeros(2 * count);
    Call& made = calls_.emplace_back(Call{zeros, zeros, zeros});
    for (T& operand : made.operands) operand = random_value();
    for (int i = 0; i < count; ++i) {
      T& value = models_[target][start + there.places[i]];
      if (form >= Form::fetch) made.expected[out.places[i]] = value;
      if (form == Form::swap && value != made.operands[1]) continue;
      value = operation.model(value, made.operands[in.places[i]]);
    }

    const T* data = made.operands.data();
    T* old = made.fetched.data();
    const MPI_Aint at = window_.at(target, first_ + start);
    MPI_Op op = operation.op;
    MPI_Win win = window_.win;
    MPI_Request* request = &requests_.emplace_back(MPI_REQUEST_NULL);
    if (form == Form::plain) {
      OK(MPI_Accumulate(data, in.count, in.type, target, at, there.count, there.type, op, win));
    } else if (form == Form::request) {
      OK(MPI_Raccumulate_c(data, in.count, in.type, target, at, there.count, there.type, op, win,
                           request));
    } else if (form == Form::fetch) {
      OK(MPI_Get_accumulate_c(data, in.count, in.type, old, out.count, out.type, target, at,
                              there.count, there.type, op, win));
    } else if (form == Form::fetch_request) {
      OK(MPI_Rget_accumulate(data, in.count, in.type, old, out.count, out.type, target, at,
                             there.count, there.type, op, win, request));
    } else if (form == Form::one) {
      OK(MPI_Fetch_and_op(data, old, element_, target, at, op, win));
    } else {
      OK(MPI_Compare_and_swap(data, data + 1, old, element_, target, at, win));
    }
  }

  TestWindow<T>& window_;
  MPI_Datatype element_;
  int first_;
  Dice dice_;
  std::vector<Operation<T>> operations_ = operations_on<T>();
  std::vector<std::vector<T>> models_;
  std::deque<Call> calls_;
  std::vector<MPI_Request> requests_;
};

template <class T>
void check_ordered_mixes(const Ranks& ranks, MPI_Datatype element, unsigned seed) {
  on_each_window<T>(ranks.size * OrderedMix<T>::slice, [&](TestWindow<T>& window) {
    INFO("seed " << ++seed);
    OrderedMix<T>(window, element, ranks, seed).run();
  });
}

// Adds one to counters at rank 0 by random calls. In any serial order the k-th addition to a
// counter fetches k - 1, so a lost or torn update shows in the totals.
struct Counting {
  static constexpr int counters = 4000;

  void step(const TestWindow<long>& w, Dice& dice) {
    const int form = dice.below(4);
    const int count = form < 2 ? dice.length(counters / 2 - 2) : 1;
    const int start = dice.below(3);
    const Shape there(dice, count, MPI_LONG);
    const MPI_Aint at = w.at(0, start);
    if (form < 2) {
      MPI_Get_accumulate(ones.data(), count, MPI_LONG, old.data(), count, MPI_LONG, 0, at,
                         there.count, there.type, MPI_SUM, w.win);
    } else {
      MPI_Fetch_and_op(ones.data(), old.data(), MPI_LONG, 0, at, form == 2 ? MPI_SUM : MPI_NO_OP,
                       w.win);
    }
    MPI_Win_flush_local(0, w.win);
    if (form == 3) {
      const long seen = old[0];
      const long raised = seen + 1;
      MPI_Compare_and_swap(&raised, &seen, old.data(), MPI_LONG, 0, at, w.win);
      MPI_Win_flush(0, w.win);
      if (old[0] != seen) return;
    }
    for (int i = 0; i < count; ++i) {
      ++additions[start + there.places[i]];
      fetched[start + there.places[i]] += old[i];
    }
  }

  std::vector<long> ones = std::vector<long>(counters, 1);
  std::vector<long> old = std::vector<long>(counters);
  std::vector<long> additions = std::vector<long>(counters);
  std::vector<long> fetched = std::vector<long>(counters);
};

std::vector<long> total_of(const std::vector<Counting>& threads,
                           std::vector<long> Counting::* tally) {
  std::vector<long> total(Counting::counters);
  for (const Counting& thread : threads) {
    std::ranges::transform(total, thread.*tally, total.begin(), std::plus());
  }
  MPI_Allreduce(MPI_IN_PLACE, total.data(), Counting::counters, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  return total;
}

}  // namespace

MPI_TEST("random accumulates from one origin act in order, as a serial model does") {
  check_ordered_mixes<std::uint8_t>(*this, MPI_UINT8_T, 10);
  check_ordered_mixes<std::uint64_t>(*this, MPI_UINT64_T, 20);
  check_ordered_mixes<float>(*this, MPI_FLOAT, 30);
  check_ordered_mixes<Located>(*this, MPI_DOUBLE_INT, 40);
}

MPI_TEST("random accumulates from all ranks and threads are atomic for each element") {
  int level = MPI_THREAD_SINGLE;
  MPI_Query_thread(&level);
  unsigned seed = 1000 * rank;
  on_each_window<long>(Counting::counters, [&](TestWindow<long>& w) {
    std::vector<Counting> threads(level == MPI_THREAD_MULTIPLE ? 3 : 1);
    const auto count = [&](Counting& counting, Dice dice) {
      for (int step = 0; step < 1500 / std::ssize(threads); ++step) counting.step(w, dice);
    };
    MPI_Win_set_errhandler(w.win, MPI_ERRORS_ARE_FATAL);
    MPI_Win_lock_all(0, w.win);
    std::vector<std::jthread> others;
    for (std::size_t i = 1; i < threads.size(); ++i) {
      others.emplace_back(count, std::ref(threads[i]), Dice(++seed));
    }
    count(threads[0], Dice(++seed));
    others.clear();
    MPI_Win_unlock_all(w.win);

    std::vector<long> expected = total_of(threads, &Counting::additions);
    const std::vector<long> values = w.settled();
    if (rank == 0) REQUIRE(values == expected);
    for (long& additions : expected) additions = additions * (additions - 1) / 2;
    REQUIRE(total_of(threads, &Counting::fetched) == expected);
  });
}

MPI_TEST("word updates are not lost when long ones begin") {
  constexpr int count = 512;
  constexpr int rounds = 4000;
  const std::vector<double> ones(count, 1);
  // A window's first long update is a case of its own, so there are several windows.
  for (int window = 0; window < 10; ++window) {
    TestWindow<double> w(Kind::allocated, count);
    OK(MPI_Win_fence(0, w.win));
    for (int round = 0; round < rounds; ++round) {
      const int mine = rank % 2 == 0 && round >= rounds / 4 ? count : 1;
      MPI_Accumulate(ones.data(), mine, MPI_DOUBLE, 0, 0, mine, MPI_DOUBLE, MPI_SUM, w.win);
    }
    OK(MPI_Win_fence(0, w.win));
    if (rank == 0) REQUIRE(w.data[0] == rounds * size);
    OK(MPI_Win_free(&w.win));
  }
}
