# Builds the GCC plugin with and for the g++ that $GXX names, in the current
# folder, where "source" is a link to Heddle's sources.
COMPILE = "$$GXX" -std=c++17 -O1 -fno-rtti -fno-exceptions -fPIC $(WARNINGS) \
  -D_GNU_SOURCE -Isource -Isource/include -MMD -MP \
  -isystem "$$("$$GXX" -print-file-name=plugin)/include" \
  -idirafter "$${GXX%/*}/../include" $(EXTRA_FLAGS)
OBJECTS = $(patsubst source/%.cc,%.o,$(wildcard source/plugin/*.cc source/plugin/*/*.cc))
LOADER = plugin/loader.o

all: heddle.so heddle-passes.so

heddle.so: $(LOADER)
	"$$GXX" -shared -o $@ $^ -ldl

heddle-passes.so: $(filter-out $(LOADER),$(OBJECTS))
	"$$GXX" -shared -o $@ $^

$(LOADER): source/plugin/loader.cc
	mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# Reading GCC's headers once saves most of the time.
plugin/gcc.h.gch: source/plugin/gcc.h
	mkdir -p $(@D)
	$(COMPILE) -fvisibility=hidden -x c++-header -o $@ $<

plugin/%.o: source/plugin/%.cc plugin/gcc.h.gch
	mkdir -p $(@D)
	$(COMPILE) -fvisibility=hidden -include plugin/gcc.h -c -o $@ $<

-include $(OBJECTS:.o=.d)
.DELETE_ON_ERROR:
