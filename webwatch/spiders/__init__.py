"""`newsites`, and subclasses of `SiteSpider` for the sites that need code."""
