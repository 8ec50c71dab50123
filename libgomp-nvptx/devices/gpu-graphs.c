/* Chains of kernels, as CUDA graphs. */
#include "libgomp-nvptx/devices/gpu.h"
#include "libgomp-nvptx/report.h"

#include <stdlib.h>
#include <string.h>

struct graph {
  void *graph, *executable;
  void *nodes[];
};

/* POINTERS has room for one to each parameter. */
static struct cuda_kernel_node describe(const struct graph_node *node,
                                        void **pointers) {
  struct cuda_kernel_node described = {.kernel = node->kernel,
                                       .shared_bytes = node->shared_bytes,
                                       .parameters = pointers};
  memcpy(described.grid, node->grid, sizeof described.grid);
  memcpy(described.block, node->block, sizeof described.block);
  for (size_t i = 0; i < node->parameter_count; i++)
    pointers[i] = &node->parameters[i];
  return described;
}

void free_gpu_graph(struct device *device, void *handle) {
  struct graph *graph = handle;
  if (graph->executable)
    MUST(device, "free a graph", cuGraphExecDestroy(graph->executable));
  if (graph->graph)
    MUST(device, "free a graph", cuGraphDestroy(graph->graph));
  free(graph);
}

void *build_gpu_graph(struct device *device, const struct graph_node *nodes,
                      size_t count) {
  struct graph *graph =
      allocate_zeroed(1, sizeof *graph + count * sizeof *graph->nodes);
  int error = TRY(device, cuGraphCreate(&graph->graph, 0));
  for (size_t i = 0; !error && i < count; i++) {
    void *pointers[nodes[i].parameter_count];
    struct cuda_kernel_node node = describe(&nodes[i], pointers);
    error = TRY(device, cuGraphAddKernelNode(&graph->nodes[i], graph->graph,
                                             i ? &graph->nodes[i - 1] : NULL,
                                             i > 0, &node));
  }
  if (!error)
    error = TRY(device, cuGraphInstantiate(&graph->executable, graph->graph,
                                           NULL, NULL, 0));
  if (!error)
    return graph;
  if (error != CUDA_ERROR_OUT_OF_MEMORY && error != CUDA_ERROR_NOT_SUPPORTED)
    check_cuda(device, error, "build a graph of the launches");
  free_gpu_graph(device, graph);
  return NULL;
}

void update_gpu_graph(struct device *device, void *handle, size_t index,
                      const struct graph_node *node) {
  const struct graph *graph = handle;
  void *pointers[node->parameter_count];
  struct cuda_kernel_node described = describe(node, pointers);
  MUST(device, "launch the region",
       cuGraphExecKernelNodeSetParams(graph->executable, graph->nodes[index],
                                      &described));
}

void launch_gpu_graph(struct device *device, void *stream, void *handle) {
  const struct graph *graph = handle;
  MUST(device, "launch the region", cuGraphLaunch(graph->executable, stream));
}
