#include <unistd.h>
#include <vector>

static void say(const char *letter) { write(1, letter, 1); }

struct Announced {
    const char *last;
    Announced(const char *first, const char *last) : last(last) { say(first); }
    ~Announced() { say(last); }
};

__attribute__((constructor(2000))) static void second() { say("b"); }
__attribute__((constructor(101))) static void first() { say("a"); }
__attribute__((destructor(101))) static void last() { say("z"); }
__attribute__((destructor(2000))) static void second_last() { say("y"); }

inline Announced in_a_comdat("c", "x");
std::vector<int> three(3);
thread_local int calls;

extern "C" long size() { return three.size(); }
extern "C" long count_calls() { return ++calls; }
