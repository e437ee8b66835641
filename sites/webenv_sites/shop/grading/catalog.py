"""What grading knows of products, reviews and pages: bookkeeping, and the defaults of forms."""

BOOKKEEPING = {
    "former_names",
    "grid_states",
    "product_search",
    "product_summaries",
    "product_views",
    "review_search",
    "search_terms",
    "pages.updated_at",
    "products.updated_at",
}

DEFAULTS: dict[str, object] = {
    "pages.enabled": 1,
    "product_pictures.color": None,
    "products.description": "",
    "products.enabled": 1,
    "products.on_sale": 0,
    "products.sku": lambda db, product: product.sku.startswith("NEW-"),
    "variants.color": None,
    "variants.in_stock": 1,
    "variants.list_price": None,
    "variants.size": None,
    "variants.restock_on": None,
}
